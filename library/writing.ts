import { UserError } from '../pipeline/errors.js';
import { createRedactor } from '../pipeline/secrets/redactor.js';
import type { Database } from '../sinks/duckdb/engine.js';
import { withLock } from '../sinks/duckdb/lock.js';
import { openPublished } from '../sinks/duckdb/published.js';
import type { Occasion } from '../sinks/duckdb/revise.js';
import { type Exclusions, exclusionsOf } from './exclusions.js';
import type { Settings } from './settings.js';

export interface WriterJob<Seen> {
  readonly command: Occasion['command'];
  readonly signal?: AbortSignal | undefined;
  /** Reads what the job needs from the archive as it stands. It is not called if there is none. */
  look?(db: Database): Promise<Seen>;
}

/** What every command that changes the archive does first: take the lock, and see that the file is the right one. */
export function asWriter<Seen, Result>(
  settings: Settings,
  { command, signal, look }: WriterJob<Seen>,
  work: (occasion: Occasion & Exclusions, seen: Seen | undefined) => Promise<Result>,
): Promise<Result> {
  const { db, demo } = settings;
  const startedAt = new Date();
  const redactor = createRedactor(settings.redact);
  const exclusions = exclusionsOf(settings, redactor);
  return withLock(db, async () => {
    const published = await openPublished(db);
    let seen: Seen | undefined;
    try {
      if (published && command !== 'forget' && published.meta.demo !== String(demo)) {
        const holds = demo
          ? 'real history, which the demo must not join'
          : 'the demo, which real history must not join';
        throw new UserError(`${db} holds ${holds}. Name another archive with --db.`);
      }
      if (published) seen = await look?.(published.db);
    } finally {
      published?.close();
    }
    return work({ command, startedAt, meta: published?.meta ?? null, demo, redactor, ...exclusions, signal }, seen);
  });
}
