import { reviseArchive } from '../../sinks/duckdb/write/revise.js';
import { NO_INTAKE, type Revised } from '../../sinks/duckdb/write/revised.js';
import type { Settings } from '../settings/settings.js';
import { asWriter } from './writing.js';

/** Erases these sessions from the rows, the index and the file's bytes, and leaves a tombstone for each. */
export function forget(settings: Settings, sessionIds: readonly string[], signal?: AbortSignal): Promise<Revised> {
  return asWriter(settings, { command: 'forget', signal }, (job) =>
    reviseArchive(settings.db, job, async (writer) => {
      for (const id of sessionIds) writer.keepOut(id, 'forgotten');
      return NO_INTAKE;
    }),
  );
}
