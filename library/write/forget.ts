import type { LockWait } from '../../sinks/duckdb/publish/lock.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { NO_INTAKE, type Revised } from '../../sinks/duckdb/write/revised.js';
import { requireSource } from '../../sources/registry.js';
import type { Settings } from '../settings/settings.js';
import { reviseArchive } from './revise.js';
import { asWriter } from './writing.js';

/** Erases these sessions from the rows, the index and the file's bytes, and leaves a tombstone for each. */
export function forget(settings: Settings, sessionIds: readonly string[], wait?: LockWait): Promise<Revised> {
  return asWriter(settings, { command: 'forget', ...wait }, (job) =>
    reviseArchive(settings.db, job, async (writer) => {
      for (const id of sessionIds) writer.exclusions.add(id, 'forgotten');
      return NO_INTAKE;
    }),
  );
}

/**
 * Erases all that came from a source, and keeps the source out until a run asks for it.
 * It leaves no tombstones, so such a run brings back what the store still holds.
 */
export function forgetSource(settings: Settings, source: string, wait?: LockWait): Promise<Revised> {
  const { name } = requireSource(source);
  return asWriter(settings, { command: 'forget', ...wait }, (job) =>
    reviseArchive(settings.db, job, async (writer) => {
      await writer.eraseSource(name);
      writer.saveMeta({ forgotten_sources: [...new Set([...listIn(job.meta?.forgotten_sources), name])].join(' ') });
      return NO_INTAKE;
    }),
  );
}
