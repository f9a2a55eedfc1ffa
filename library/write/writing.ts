import { UserError } from '../../pipeline/errors.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import { createRedactor, type Redactor } from '../../pipeline/secrets/redactor.js';
import { type LockWait, withLock } from '../../sinks/duckdb/publish/lock.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import type { Meta } from '../../sinks/duckdb/schema/meta.js';
import { readUnits } from '../../sinks/duckdb/write/units.js';
import { fileState } from '../../sources/io/files.js';
import { type NamedPrivacy, privacyOf } from '../settings/privacy.js';
import type { Settings } from '../settings/settings.js';
import { type Derivation, derivationsUnder } from './derivations.js';

/** A command that changes the archive, and the settings that it runs under. */
export interface WriteJob extends NamedPrivacy {
  readonly command: 'run' | 'import' | 'forget';
  readonly startedAt: Date;
  /** Of the archive as it stands; null if there is none yet. */
  readonly meta: Meta | null;
  /** What that archive remembers having read. Only a run is told. */
  readonly units: readonly UnitRecord[];
  readonly derivations: readonly Derivation[];
  readonly demo: boolean;
  readonly redactor: Redactor;
  readonly signal?: AbortSignal | undefined;
}

/** What every command that changes the archive does first: take the lock, and see that the file is the right one. */
export function asWriter<Result>(
  settings: Settings,
  { command, ...wait }: Pick<WriteJob, 'command'> & LockWait,
  work: (job: WriteJob) => Promise<Result>,
): Promise<Result> {
  const { db, demo } = settings;
  const { signal } = wait;
  const redactor = createRedactor(settings.redact);
  const privacy = privacyOf(settings, redactor);
  // A run reads the archive while it takes the lock, and again if that failed or the file has changed meanwhile.
  const before = fileState(db).state;
  const early = command === 'run' ? readRemembered(db, command).catch(() => null) : null;
  return withLock(
    db,
    async () => {
      const startedAt = new Date();
      const known = await early;
      const { meta, units } = (fileState(db).state === before && known) || (await readRemembered(db, command));
      if (meta && command !== 'forget' && meta.demo !== String(demo)) {
        const holds = demo
          ? 'real history, which the demo must not join'
          : 'the demo, which real history must not join';
        throw new UserError(`${db} holds ${holds}. Name another archive with --db.`);
      }
      // `forget` reads no store, so it cannot try a new `exclude` list.
      const excludeId = command === 'forget' ? (meta?.exclude_id ?? '') : privacy.excludeId;
      const derivations = derivationsUnder({ ...privacy, excludeId }, redactor);
      return work({ command, startedAt, meta, units, derivations, demo, redactor, ...privacy, excludeId, signal });
    },
    wait,
  );
}

async function readRemembered(db: string, command: WriteJob['command']): Promise<Pick<WriteJob, 'meta' | 'units'>> {
  const published = await openPublished(db);
  if (!published) return { meta: null, units: [] };
  try {
    return { meta: published.meta, units: command === 'run' ? await readUnits(published.db) : [] };
  } finally {
    published.close();
  }
}
