import { statSync } from 'node:fs';
import { systemCode } from '../../pipeline/errors.js';
import type { Problem } from '../../pipeline/model.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import { cannotOpen, openPublished, type Published } from '../../sinks/duckdb/publish/published.js';
import { Refusal } from '../../sinks/duckdb/publish/refusal.js';
import { lastChecked } from '../../sinks/duckdb/publish/side-files.js';
import { MIGRATIONS } from '../../sinks/duckdb/schema/migrations.js';
import { readUnits } from '../../sinks/duckdb/write/units.js';
import { openReader } from '../archive/reader.js';
import { stalenessOf } from '../archive/staleness.js';
import { isUpToDate } from '../archive/up-to-date.js';
import type { Settings } from '../settings/settings.js';
import type { Fault, Suggest } from './fault.js';
import { privacyFaults } from './privacy.js';

interface Counts {
  readonly sessions: number;
  readonly entries: number;
  readonly sessions_forgotten: number;
  readonly sessions_excluded: number;
  /** When a run, an import or a forget last changed it. */
  readonly changed_at: string | null;
}

interface Readable extends Counts {
  /** `older`: an earlier release wrote it, and the next run upgrades it. */
  readonly state: 'current' | 'older';
  readonly name: string;
  readonly format_version: number;
  readonly bytes: number;
  readonly checked_at: string;
}

export type ArchiveReport = { readonly path: string } & (Readable | { readonly state: 'missing' | 'unusable' });

export interface UnknownKind {
  readonly source: string;
  readonly kind: string;
  readonly occurrences: number;
}

export interface ArchiveCheck {
  readonly archive: ArchiveReport;
  readonly records: readonly UnitRecord[];
  readonly problems: readonly Problem[];
  readonly unknownKinds: readonly UnknownKind[];
  readonly faults: readonly Fault[];
}

const COUNTS = `
  SELECT count(*) AS sessions, coalesce(sum(entry_count), 0) AS entries,
    (SELECT count(*) FROM _etl.barred WHERE reason = 'forgotten') AS sessions_forgotten,
    (SELECT count(*) FROM _etl.barred ANTI JOIN _etl.sessions USING (session_id) WHERE reason = 'excluded') AS sessions_excluded,
    (SELECT max(finished_at) FROM _etl.runs) AS changed_at
  FROM _etl.sessions WHERE NOT hidden AND entry_count > 0`;

const UNKNOWN_KINDS = `
  SELECT source, kind, sum(occurrences) AS occurrences FROM _etl.unknown_kinds JOIN _etl.units USING (unit_id)
  GROUP BY ALL ORDER BY occurrences DESC, source, kind`;

/** `redactor` is undefined when the config file is broken, since its rules are not known then. */
export async function checkArchive(
  settings: Settings,
  redactor: Redactor | undefined,
  suggest: Suggest,
): Promise<ArchiveCheck> {
  const path = settings.db;
  const without = (state: 'missing' | 'unusable', { code, problem, remedy }: Fault): ArchiveCheck => ({
    archive: { path, state },
    records: [],
    problems: [],
    unknownKinds: [],
    faults: [{ code, problem, remedy }],
  });
  let published: Published | null = null;
  try {
    published = await openPublished(path);
    if (!published) {
      const problem = `There is no archive at ${path}.`;
      return without('missing', { code: 'no-archive', problem, remedy: `Run: ${suggest('run')}` });
    }
    const { meta } = published;
    // Only tables of an earlier format are worth the temporary copy: nothing here needs the views or the index.
    if (Number(meta.format_version) < MIGRATIONS.length) {
      published.close();
      published = null;
      published = { ...(await openReader(path)), meta };
    }
    return await examine(published, settings, redactor, suggest);
  } catch (error) {
    if (error instanceof Refusal) return without('unusable', error);
    // A damaged block shows only when a query reaches it.
    if (systemCode(error) || isDuckDbError(error, 'bad-file')) {
      return without('unusable', cannotOpen(path, error));
    }
    throw error;
  } finally {
    published?.close();
  }
}

async function examine(
  published: Published,
  settings: Settings,
  redactor: Redactor | undefined,
  suggest: Suggest,
): Promise<ArchiveCheck> {
  const { path, db, meta } = published;
  const faults: Fault[] = [];
  const mendedByRun = (code: string, problem: string, more = ''): void => {
    faults.push({ code, problem, remedy: `${more}Run: ${suggest('run')}` });
  };
  const stale = stalenessOf(published);
  if (stale) mendedByRun('stale', stale, 'If a scheduler should run it, look at its log. ');
  const current = isUpToDate(meta);
  if (!current)
    mendedByRun('older-archive', 'Another release wrote the archive. Reading it is slow until a run upgrades it.');
  if (redactor && meta.rules_id !== redactor.rulesId) {
    mendedByRun('rules-changed', 'The redaction rules have changed, and the archived rows have not been through them.');
  }
  if (redactor) faults.push(...(await privacyFaults(published, settings, redactor, suggest)));
  return {
    archive: {
      path,
      state: current ? 'current' : 'older',
      name: settings.name ?? meta.archive_name,
      format_version: Number(meta.format_version),
      bytes: statSync(path).size,
      ...(await db.row<Counts>(COUNTS)),
      checked_at: lastChecked(path).toISOString(),
    },
    records: await readUnits(db),
    problems: await db.rows<Problem>('SELECT path, line, code, detail, occurrences FROM _etl.problems ORDER BY ALL'),
    unknownKinds: await db.rows<UnknownKind>(UNKNOWN_KINDS),
    faults,
  };
}
