import { UserError } from '../../pipeline/errors.js';
import type { Problem } from '../../pipeline/model.js';
import { createRedactor, type Redactor } from '../../pipeline/secrets/redactor.js';
import type { UnknownKind } from '../../query/health/contents.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { fileState } from '../../sources/io/files.js';
import { adviceFor } from '../../sources/problem-advice.js';
import { resolveRoots, unreadRoots } from '../settings/roots.js';
import { loadSettings, type Settings, type SettingsOptions } from '../settings/settings.js';
import type { RootOptions } from '../settings/source-choice.js';
import { type ArchiveReport, checkArchive } from './archive.js';
import type { Fault, Suggest } from './fault.js';
import { modeFaults, sideFileFaults } from './files.js';
import { checkMeaning, type MeaningReport } from './meaning.js';
import type { MissingFolder } from './moved-projects.js';
import { type OtherStore, otherStores } from './other-stores.js';
import { Recollection } from './recollection.js';
import { checkRoots, type RootReport } from './roots.js';

export interface AdvisedProblem extends Problem {
  readonly file_exists: boolean;
  readonly remedy: string;
}

export interface Diagnosis {
  readonly config: { readonly path: string; readonly state: 'absent' | 'read' | 'broken' };
  readonly archive: ArchiveReport;
  readonly meaning: MeaningReport;
  readonly roots: readonly RootReport[];
  readonly other_stores: readonly OtherStore[];
  readonly missing_folders: readonly MissingFolder[];
  /** Damaged input. */
  readonly problems: readonly AdvisedProblem[];
  readonly unknown_kinds: readonly (UnknownKind & { readonly remedy: string })[];
  /** All else that is wrong. */
  readonly faults: readonly Fault[];
}

const FILE_GONE = 'The file is gone, so there is nothing to do. What could be read of it stays in the archive.';
const UNKNOWN_KIND = 'Keep the logs and update deja-etl: a release that knows a kind reads them again by itself.';

/** Looks at the config file, the archive and the roots. It takes no lock and changes nothing. */
export async function diagnose(
  options: SettingsOptions & RootOptions,
  suggest: Suggest,
  kept = new Recollection(),
): Promise<Diagnosis> {
  const { settings, redactor, faults } = await checkConfig(options);
  // Taken first: what is found of a file that is replaced meanwhile is then not kept for the new one.
  const { state } = fileState(settings.db);
  const stored = await checkArchive(settings, redactor, suggest, (find) => kept.whileSame('damage', state, find));
  const { records = [], problems: known = [], unknownKinds = [], missingFolders = [] } = stored;
  const forgotten = listIn(stored.meta?.forgotten_sources);
  const roots = resolveRoots(settings, options, forgotten);
  const listed = await kept.briefly('roots', JSON.stringify([state, roots]), () => checkRoots(roots, records));
  const problems = new Map([...known, ...listed.problems].map((one) => [`${one.code} ${one.path}`, one]));
  const meaning = checkMeaning(settings.modelsDir, stored.passages, suggest);
  // The modes of somebody else's file are not ours to judge.
  const isOurs = !stored.faults.some(({ code }) => code === 'not-an-archive');
  return {
    config: { path: settings.configPath, state: redactor ? (settings.hasConfig ? 'read' : 'absent') : 'broken' },
    archive: stored.archive,
    meaning: meaning.report,
    roots: listed.roots,
    other_stores: await otherStores(unreadRoots(settings, options, forgotten), suggest),
    missing_folders: missingFolders,
    problems: [...problems.values()].map(advised),
    unknown_kinds: unknownKinds.map((kind) => ({ ...kind, remedy: UNKNOWN_KIND })),
    faults: [
      ...faults,
      ...stored.faults,
      ...(isOurs ? [...sideFileFaults(settings.db, suggest), ...modeFaults(settings)] : []),
      ...meaning.faults,
      ...listed.faults,
    ],
  };
}

async function checkConfig(
  options: SettingsOptions,
): Promise<{ settings: Settings; redactor?: Redactor; faults: Fault[] }> {
  let settings = await loadSettings(options, { ignoreConfig: true });
  let remedy = 'Mend the file: no other command starts until then. This report was made without it.';
  try {
    settings = await loadSettings(options);
    remedy = `Mend it under "redact" in ${settings.configPath}. Nothing is loaded until then.`;
    return { settings, redactor: createRedactor(settings.redact), faults: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { settings, faults: [{ code: 'broken-config', problem: error.message, remedy }] };
  }
}

function advised(problem: Problem): AdvisedProblem {
  // Unlike `existsSync`, this does not call a file gone because we may not enter its folder.
  const exists = fileState(problem.path).exists;
  return { ...problem, file_exists: exists, remedy: exists ? adviceFor(problem.code) : FILE_GONE };
}
