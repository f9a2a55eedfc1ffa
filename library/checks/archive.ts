import { statSync } from 'node:fs';
import { systemCode } from '../../pipeline/errors.js';
import type { Problem } from '../../pipeline/model.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import {
  type ArchiveCounts,
  archiveCounts,
  storedProblems,
  type UnknownKind,
  unknownKinds,
} from '../../query/health/contents.js';
import { type Damage, findDamage } from '../../query/health/damage.js';
import { MODEL_ID, modelState } from '../../search/meaning/model-state.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import { cannotOpen, openPublished, type Published } from '../../sinks/duckdb/publish/published.js';
import { Refusal } from '../../sinks/duckdb/publish/refusal.js';
import { lastChecked } from '../../sinks/duckdb/publish/side-files.js';
import type { Meta } from '../../sinks/duckdb/schema/meta.js';
import { hasCurrentSchema } from '../../sinks/duckdb/schema/upgrade.js';
import { readUnits } from '../../sinks/duckdb/write/units.js';
import { openReader } from '../archive/reader.js';
import { stalenessOf } from '../archive/staleness.js';
import type { Settings } from '../settings/settings.js';
import { FOR_READING, isCurrent } from '../write/derivations.js';
import { countPassages, type EmbedResult } from '../write/embed.js';
import { damageFault } from './damage.js';
import type { Fault, Suggest } from './fault.js';
import { type MissingFolder, missingFolders } from './moved-projects.js';
import { privacyFaults } from './privacy.js';

interface Readable extends ArchiveCounts {
  /** `older`: an earlier release wrote it, and the next run upgrades it. */
  readonly state: 'current' | 'older';
  readonly name: string;
  readonly format_version: number;
  readonly bytes: number;
  readonly checked_at: string;
}

export type ArchiveReport = { readonly path: string } & (Readable | { readonly state: 'missing' | 'unusable' });

/** What is optional cannot be known of an archive that is missing or unusable. */
export interface ArchiveCheck {
  readonly archive: ArchiveReport;
  readonly meta: Meta | undefined;
  readonly records?: readonly UnitRecord[];
  readonly problems?: readonly Problem[];
  readonly unknownKinds?: readonly UnknownKind[];
  readonly missingFolders?: readonly MissingFolder[];
  /** Counted only while the model is there. */
  readonly passages?: EmbedResult | undefined;
  readonly faults: readonly Fault[];
}

/** `redactor` is undefined when the config file is broken, since its rules are not known then. `once` may know the damage already. */
export async function checkArchive(
  settings: Settings,
  redactor: Redactor | undefined,
  suggest: Suggest,
  once: (find: () => Promise<Damage | null>) => Promise<Damage | null>,
): Promise<ArchiveCheck> {
  const path = settings.db;
  let meta: Meta | undefined;
  const without = (state: 'missing' | 'unusable', { code, problem, remedy }: Fault): ArchiveCheck => ({
    archive: { path, state },
    meta,
    faults: [{ code, problem, remedy }],
  });
  let published: Published | null = null;
  try {
    published = await openPublished(path);
    if (!published) {
      const problem = `There is no archive at ${path}.`;
      return without('missing', { code: 'no-archive', problem, remedy: `Run: ${suggest('run')}` });
    }
    meta = published.meta;
    const { db } = published;
    const damage = await once(() => findDamage(db));
    if (damage) return without('unusable', damageFault(path, damage, suggest));
    if (!hasCurrentSchema(meta)) {
      published.close();
      published = null;
      published = { ...(await openReader(path, { viewsOnly: true })), meta };
    }
    return await examine(published, settings, redactor, suggest);
  } catch (error) {
    if (error instanceof Refusal) return without('unusable', error);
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
  const current = isCurrent(meta, FOR_READING);
  if (!current)
    mendedByRun(
      'older-archive',
      'Another release wrote the archive. Until a run upgrades it, reading is slow and hooks may recall nothing.',
    );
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
      ...(await archiveCounts(db)),
      checked_at: lastChecked(path).toISOString(),
    },
    meta,
    records: await readUnits(db),
    problems: await storedProblems(db),
    unknownKinds: await unknownKinds(db),
    missingFolders: await missingFolders(published, settings),
    passages: modelState(settings.modelsDir).state === 'absent' ? undefined : await countPassages(db, MODEL_ID),
    faults,
  };
}
