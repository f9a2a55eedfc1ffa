import type { UnitRecord } from '../../pipeline/ports.js';
import { createRedactor, type Redactor } from '../../pipeline/secrets/redactor.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import type { Meta } from '../../sinks/duckdb/schema/meta.js';
import { readUnits } from '../../sinks/duckdb/write/units.js';
import { fileState } from '../../sources/io/files.js';
import { type NamedPrivacy, privacyOf } from '../settings/privacy.js';
import { loadSettings, type Settings, type SettingsOptions } from '../settings/settings.js';
import { type Derivation, derivationsUnder } from '../write/derivations.js';

/** The archive and the settings that logs are followed under. All that came of it is void once either changes. */
export interface Basis {
  readonly settings: Settings;
  readonly meta: Meta;
  readonly units: readonly UnitRecord[];
  readonly redactor: Redactor;
  readonly privacy: NamedPrivacy;
  readonly derivations: readonly Derivation[];
  /** When each session that is not kept out had its last entry, in epoch milliseconds, or else 0. */
  readonly updatedAt: ReadonlyMap<string, number>;
}

/** Differs after any change to the archive or the config file. */
export function stampOf({ db, configPath }: Pick<Settings, 'db' | 'configPath'>): string {
  return `${fileState(db).state} ${fileState(configPath).state}`;
}

/** Null while there is no archive, and for the demo's, whose history never changes. */
export async function readBasis(options: SettingsOptions): Promise<Basis | null> {
  const settings = await loadSettings(options);
  const published = await openPublished(settings.db);
  if (!published) return null;
  try {
    const { db, meta } = published;
    if (meta.demo === 'true') return null;
    const units = await readUnits(db);
    const times = await db.rows<{ id: string; at: number }>(
      'SELECT session_id AS id, coalesce(epoch_ms(updated_at), 0) AS at FROM _etl.sessions ANTI JOIN _etl.barred USING (session_id)',
    );
    const redactor = createRedactor(settings.redact);
    const privacy = privacyOf(settings, redactor);
    return {
      settings,
      meta,
      units,
      redactor,
      privacy,
      derivations: derivationsUnder(privacy, redactor),
      updatedAt: new Map(times.map(({ id, at }) => [id, at])),
    };
  } finally {
    published.close();
  }
}
