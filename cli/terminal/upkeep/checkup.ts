import { describeHoldings, problemLine } from '../../../display/changes.js';
import { byteSize, counted, grouped, localTime } from '../../../display/format.js';
import type { ArchiveReport } from '../../../library/checks/archive.js';
import type { Diagnosis } from '../../../library/checks/doctor.js';
import type { MeaningReport } from '../../../library/checks/meaning.js';
import type { MissingFolder } from '../../../library/checks/moved-projects.js';
import type { RootReport } from '../../../library/checks/roots.js';
import { safeText } from '../../../pipeline/text/safe-text.js';
import type { InstallCheckup } from '../../../recall/install/checkup.js';
import { findSource } from '../../../sources/registry.js';
import { style } from '../output.js';

/** What `doctor --json` prints. */
export interface Checkup extends Diagnosis {
  /** No fault, and no damage in a file that still exists. */
  readonly ok: boolean;
  readonly wiring: InstallCheckup['wiring'];
}

const CONFIG_STATES = { read: '', absent: ' (none; it is optional)', broken: ' (broken)' } as const;
const FOLDERS_SHOWN = 5;
const ORIGINS = { flag: 'a flag', environment: 'the environment', config: 'the config file' } as const;

export function checkupLines(checkup: Checkup): string[] {
  const { ok, config, archive, roots, other_stores, missing_folders, wiring, problems, unknown_kinds, faults } =
    checkup;
  const wired = wiring.flatMap(({ target, piece, path }) => (piece === 'job' ? [] : `${target}: ${piece} in ${path}`));
  const job = wiring.find(({ piece }) => piece === 'job');
  const kinds = unknown_kinds.map(
    ({ source, kind, occurrences, remedy }): Advised => [`${source}: ${kind} (${grouped(occurrences)})`, remedy],
  );
  return [
    ...section('Config', [config.path + CONFIG_STATES[config.state]]),
    ...section('Archive', archiveLines(archive)),
    ...section('Roots', rootsLines(roots)),
    ...section(
      'Found, but not read',
      byRemedy(other_stores.map(({ source, path, remedy }) => [`${source}: ${path}`, remedy])),
    ),
    ...section('Project folders that are gone', missingFolderLines(missing_folders)),
    ...section('Recall', wired.length > 0 ? wired : ['Not installed in any agent.']),
    ...section('Nightly run', [job ? `Set up in ${job.path}` : 'None was set up with `deja-etl install schedule`.']),
    ...section('Search by meaning', meaningLines(checkup.meaning)),
    ...section('Unknown kinds of record', byRemedy(kinds)),
    ...section('Damaged input', byRemedy(problems.map((problem) => [problemLine(problem), problem.remedy]))),
    ...section('To mend', byRemedy(faults.map(({ problem, remedy }) => [problem, remedy]))),
    ...(ok ? ['Nothing to mend.', ''] : []),
  ].slice(0, -1);
}

function section(title: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  return [style.bold(title), ...lines.map((line) => safeText(line).replace(/^/gm, '  ')), ''];
}

function archiveLines(archive: ArchiveReport): string[] {
  if (!('bytes' in archive)) return [`${archive.path} (${archive.state})`];
  const changed = archive.changed_at;
  return [
    `${archive.path} (${archive.name}, format ${archive.format_version})`,
    describeHoldings(archive),
    `Last checked ${localTime(archive.checked_at)}${changed ? `, last changed ${localTime(changed)}` : ''}`,
  ];
}

function meaningLines({ state, path, embedded, waiting }: MeaningReport): string[] {
  if (state === 'off') return ['Off. `deja-etl install meaning` sets it up.'];
  const head = state === 'on' ? `On, with the model in ${path}` : `The model in ${path} is damaged.`;
  if (embedded === null || waiting === null) return [head];
  return [head, `${counted(embedded, 'passage')} embedded, ${grouped(waiting)} waiting for a run`];
}

/** Nobody uses every agent, so a default that is not there gets one line, after the rest. */
function rootsLines(roots: readonly RootReport[]): string[] {
  const absent = roots.filter(({ origin, exists }) => origin === 'default' && !exists);
  return [
    ...roots.filter((root) => !absent.includes(root)).flatMap(rootLines),
    ...absent.map(({ source, path }) => `${source}: ${path} (not there)`),
  ];
}

function rootLines({ source, path, origin, exists, units, bytes, units_due, sessions, notes }: RootReport): string[] {
  const head = `${source}: ${path}${origin === 'default' || origin === 'demo' ? '' : ` (from ${ORIGINS[origin]})`}`;
  if (units === 0) return [head, exists ? '  No history' : '  Not there'];
  const found = `${counted(units, findSource(source)?.unitIs ?? 'file')}, ${byteSize(bytes)}`;
  const due = units_due > 0 ? `${grouped(units_due)} new or changed since the last run` : 'all read';
  return [
    head,
    `  ${found}${sessions > 0 ? `, with ${counted(sessions, 'session')}` : ''}; ${due}`,
    ...notes.map((note) => `  ${note}`),
  ];
}

function missingFolderLines(folders: readonly MissingFolder[]): string[] {
  const [first] = folders;
  if (!first) return [];
  const alias = `${JSON.stringify(first.path)}: ${JSON.stringify(first.likely_path ?? '/its/new/folder')}`;
  return [
    ...folders
      .slice(0, FOLDERS_SHOWN)
      .map(
        ({ path, sessions, likely_path }) =>
          `${path} (${counted(sessions, 'session')})${likely_path ? `, perhaps now ${likely_path}` : ''}`,
      ),
    ...(folders.length > FOLDERS_SHOWN
      ? [`and ${grouped(folders.length - FOLDERS_SHOWN)} more, which --json lists`]
      : []),
    `  → If one has moved, say so in the config file to keep it one project: "projectAliases": { ${alias} }`,
  ];
}

type Advised = readonly [line: string, remedy: string];

/** Says each remedy once, below all that it mends. */
function byRemedy(items: readonly Advised[]): string[] {
  return [...new Set(items.map(([, remedy]) => remedy))].flatMap((remedy) => [
    ...items.flatMap(([line, its]) => (its === remedy ? line : [])),
    `  → ${remedy}`,
  ]);
}
