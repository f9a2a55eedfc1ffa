import { UserError } from '../../pipeline/errors.js';
import type { Privacy } from '../../pipeline/merge/admission.js';
import { createRedactor, type Redactor } from '../../pipeline/secrets/redactor.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { withLock } from '../../sinks/duckdb/publish/lock.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import type { Meta } from '../../sinks/duckdb/schema/meta.js';
import { privacyOf } from '../settings/privacy.js';
import type { Settings } from '../settings/settings.js';
import { type Derivation, derivationsUnder } from './derivations.js';

/** A command that changes the archive, and the settings that it runs under. */
export interface WriteJob extends Privacy {
  readonly command: 'run' | 'import' | 'forget';
  readonly startedAt: Date;
  /** Of the archive as it stands; null if there is none yet. */
  readonly meta: Meta | null;
  readonly derivations: readonly Derivation[];
  readonly demo: boolean;
  readonly redactor: Redactor;
  /** Names the `exclude` list in force. */
  readonly excludeId: string;
  readonly signal?: AbortSignal | undefined;
}

export interface WriteRequest<Read> {
  readonly command: WriteJob['command'];
  readonly signal?: AbortSignal | undefined;
  /** Reads what the job needs from the archive as it stands. It is not called if there is none. */
  readFirst?(db: Database): Promise<Read>;
}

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
    // `forget` reads no store, so it cannot try a new `exclude` list.
    const excludeId = command === 'forget' ? (meta?.exclude_id ?? '') : privacy.excludeId;
    const derivations = derivationsUnder({ ...privacy, excludeId }, redactor);
    return work({ command, startedAt, meta, derivations, demo, redactor, ...privacy, excludeId, signal }, read);
  });
}
