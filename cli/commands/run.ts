import type { Command } from 'commander';
import { describeChanges } from '../../library/display/changes.js';
import { byteSize, counted } from '../../library/display/format.js';
import { type RunOptions, type RunResult, run } from '../../library/write/run.js';
import { safeLine } from '../../pipeline/safe-text.js';
import { EXIT } from '../exit.js';
import { interruptible } from '../interrupt.js';
import { addExamples, addRootOptions, jsonOption, type RootFlags, rootOptionsOf } from '../options.js';
import { describeExport } from '../terminal/export-summary.js';
import { print, printJson, warn } from '../terminal/output.js';
import { privacyWarnings } from '../terminal/privacy-warnings.js';
import { problemLine } from '../terminal/problem-line.js';

interface Flags extends RootFlags, Pick<RunOptions, 'db' | 'config' | 'demo' | 'full' | 'export'> {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

const PROBLEMS_SHOWN = 10;

export function define(command: Command): void {
  addRootOptions(command)
    .option('--full', 'read every file again; nothing is lost by it')
    .option('--export <folder>', 'then export to this folder, with the selection of the last export there')
    .option('--quiet', 'print only what went wrong')
    .addOption(jsonOption())
    .action(async () => {
      const flags = command.optsWithGlobals<Flags>();
      const result = await runWithProgress(flags);
      if (flags.json) await printJson(result);
      else if (!flags.quiet && result.found_history) await print(await summary(result, command));
      // A project may be listed before it has any history, which is no reason for a mail every night.
      for (const line of privacyWarnings(flags.quiet ? { ...result, unmatched_entries: [] } : result)) warn(line);
      process.exitCode = reportTrouble(result);
    });
  addExamples(command, 'run', 'run --demo', 'run --junie-root ~/.junie/sessions --junie-root /backup/sessions');
}

async function runWithProgress(flags: Flags): Promise<RunResult> {
  const watched = process.stderr.isTTY && !flags.quiet;
  const progress = watched ? (await import('../terminal/progress.js')).startProgress() : undefined;
  return interruptible((signal) =>
    run({ ...flags, ...rootOptionsOf(flags), signal, onProgress: progress?.update }).finally(progress?.stop),
  );
}

async function summary(result: RunResult, command: Command): Promise<string[]> {
  const archive = safeLine(result.archive);
  const changes = describeChanges(result);
  const exported = result.export ? describeExport(result.export) : [];
  if (changes === '') return [`Nothing new for ${archive}`, ...exported];
  const seconds = (Date.parse(result.finished_at) - Date.parse(result.started_at)) / 1000;
  const lines = [
    `Read ${byteSize(result.bytes_read)} in ${seconds.toFixed(1)} s: ${changes}.`,
    `Archive: ${archive}`,
    ...exported,
  ];
  if (!process.stdout.isTTY && result.units_unchanged > 0) return lines;
  const [{ suggestion }, { SQL_EXAMPLES }] = await Promise.all([
    import('../invocation.js'),
    import('../terminal/sql-guide.js'),
  ]);
  return [...lines, '', 'Try next:', ...[SQL_EXAMPLES[0], 'list'].map((next) => `  ${suggestion(command, next)}`)];
}

/** Says on stderr what went wrong, and returns the exit code. */
function reportTrouble({ problems, damaged, roots, found_history, export_error }: RunResult): number {
  const missing = roots.filter(({ origin, exists }) => origin === 'config' && !exists);
  for (const { path } of missing) warn(`The config file names the root ${path}, which is not there.`);
  if (damaged > 0) {
    warn(`Skipped ${counted(damaged, 'damaged piece')} of input, and loaded the rest:`);
    for (const problem of problems.slice(0, PROBLEMS_SHOWN)) warn(`  ${problemLine(problem)}`);
    warn('`deja-etl doctor` lists every problem, and what to do about it.');
  }
  if (!found_history) {
    warn('Found no Junie or AI Assistant history. Looked in:');
    for (const { source, path, exists } of roots) warn(`  ${source}: ${path}${exists ? '' : ' (not there)'}`);
    if (roots.some(({ source, exists }) => source === 'junie' && exists)) {
      warn('A Junie root has a folder for each session, with events.jsonl in it.');
    }
    warn('Name other places with --junie-root and --jetbrains-root, or try `deja-etl run --demo`.');
  }
  if (export_error !== null) warn(`The archive is up to date, but the export failed. ${export_error}`);
  if (damaged > 0 || missing.length > 0 || export_error !== null) return EXIT.incomplete;
  return found_history ? 0 : EXIT.nothingFound;
}
