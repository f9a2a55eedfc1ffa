import type { Command } from 'commander';
import yoctoSpinner from 'yocto-spinner';
import { describeDamage, describeEmbedding, describeProgress, problemLine } from '../../display/changes.js';
import { currentEnvironment } from '../../library/settings/environment.js';
import type { EmbedProgress } from '../../library/write/embed.js';
import { type RunOptions, type RunResult, run } from '../../library/write/run.js';
import type { Progress } from '../../pipeline/run.js';
import { jobAlarm } from '../../recall/install/schedule/alarm.js';
import { tuneForLoading } from '../engine-tuning.js';
import { endIfStopped, interruptible, tellOfWait } from '../interrupt.js';
import { addExamples, addRootOptions, EXAMPLE_ROOT_FLAG, flagsWithRoots, jsonOption } from '../options.js';
import { EXIT, print, printJson, warn } from '../terminal/output.js';
import { noHistoryLines, otherStoreLines, runSummary } from '../terminal/upkeep/run-summary.js';
import { privacyWarnings } from '../terminal/upkeep/warnings.js';

interface Flags extends RunOptions {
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
      const flags = flagsWithRoots<Flags>(command);
      // Before the run, which would hide that the job has stopped. A quiet one may be that job, catching up.
      const alarm = flags.quiet ? undefined : jobAlarm(currentEnvironment());
      const result = await runWithProgress(flags);
      if (flags.json) await printJson(result);
      else if (!flags.quiet && result.found_history) await print(runSummary(result, command));
      // A project may be listed before it has any history, which is no reason for a mail every night.
      for (const line of privacyWarnings(flags.quiet ? { ...result, unmatched_entries: [] } : result)) warn(line);
      if (alarm) warn(alarm);
      process.exitCode = reportTrouble(result);
      // A nightly job is not told again and again.
      const heard = !result.found_history || (process.stdout.isTTY && !flags.quiet);
      if (heard) for (const line of await otherStoreLines(result, command)) warn(line);
    });
  addExamples(command, 'run', 'run --demo', 'run --all-sources', `run ${EXAMPLE_ROOT_FLAG} /backup/sessions`);
}

async function runWithProgress(flags: Flags): Promise<RunResult> {
  const watched = process.stderr.isTTY && !flags.quiet;
  const spinner = watched ? yoctoSpinner({ text: describeProgress(null), handleSignals: false }).start() : undefined;
  const onProgress = spinner && ((progress: Progress) => Object.assign(spinner, { text: describeProgress(progress) }));
  const onEmbedding = spinner && ((made: EmbedProgress) => Object.assign(spinner, { text: describeEmbedding(made) }));
  // The spinner makes way for what else is written.
  const onWait = watched ? tellOfWait : undefined;
  return interruptible(async (signal) =>
    endIfStopped(
      await run({ ...flags, signal, onProgress, onEmbedding, onWait, onLoading: tuneForLoading }).finally(() =>
        spinner?.stop(),
      ),
      signal,
    ),
  );
}

/** Says on stderr what went wrong, and returns the exit code. */
function reportTrouble(result: RunResult): number {
  const { problems, damaged, roots, found_history, export_error, embedding_error } = result;
  const missing = roots.filter(({ origin, exists }) => origin === 'config' && !exists);
  for (const { path } of missing) warn(`The config file names the root ${path}, which is not there.`);
  if (damaged > 0) {
    warn(`${describeDamage(damaged)}:`);
    for (const problem of problems.slice(0, PROBLEMS_SHOWN)) warn(`  ${problemLine(problem)}`);
    warn('`deja-etl doctor` lists every problem, and what to do about it.');
  }
  if (!found_history) for (const line of noHistoryLines(result)) warn(line);
  if (export_error !== null) warn(`The archive is up to date, but the export failed. ${export_error}`);
  if (embedding_error !== null) warn(embedding_error);
  if (damaged > 0 || missing.length > 0 || export_error !== null) return EXIT.incomplete;
  return found_history ? 0 : EXIT.nothingFound;
}
