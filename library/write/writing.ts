import { UserError } from '../../pipeline/errors.js';
import { PRICES } from '../../pipeline/prices.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { withLock } from '../../sinks/duckdb/publish/lock.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import type { WriteJob } from '../../sinks/duckdb/write/revise.js';
import type { OpenIndex } from '../../sinks/duckdb/write/search-index.js';
import { isUpToDate } from '../archive/up-to-date.js';
import { privacyOf } from '../settings/privacy.js';
import type { Settings } from '../settings/settings.js';

export interface WriteRequest<Read> {
  readonly command: WriteJob['command'];
  readonly signal?: AbortSignal | undefined;
  /** Reads what the job needs from the archive as it stands. It is not called if there is none. */
  readFirst?(db: Database): Promise<Read>;
}

/** Loaded on demand: on most nights there is nothing to index. */
const openIndex: OpenIndex = async (...args) =>
  (await import('../../search/index/index-writer.js')).IndexWriter.open(...args);

/** What every command that changes the archive does first: take the lock, and see that the file is the right one. */
export function asWriter<Read, Result>(
  settings: Settings,
  { command, signal, readFirst }: WriteRequest<Read>,
  work: (job: WriteJob, read: Read | undefined) => Promise<Result>,
): Promise<Result> {
  const { db, demo } = settings;
  const startedAt = new Date();
  const redactor = createRedactor(settings.redact);
  const privacy = privacyOf(settings, redactor);
  return withLock(db, async () => {
    const published = await openPublished(db);
    let read: Read | undefined;
    try {
      if (published && command !== 'forget' && published.meta.demo !== String(demo)) {
        const holds = demo
          ? 'real history, which the demo must not join'
          : 'the demo, which real history must not join';
        throw new UserError(`${db} holds ${holds}. Name another archive with --db.`);
      }
      if (published) read = await readFirst?.(published.db);
    } finally {
      published?.close();
    }
    const meta = published?.meta ?? null;
    const outdated = meta !== null && !(isUpToDate(meta) && meta.prices_date === PRICES.date);
    return work({ command, startedAt, meta, outdated, openIndex, demo, redactor, ...privacy, signal }, read);
  });
}
