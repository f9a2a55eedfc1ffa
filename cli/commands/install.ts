import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sep } from 'node:path';
import type { Command } from 'commander';
import { currentEnvironment } from '../../library/settings/environment.js';
import { noteModelsFolder } from '../../library/settings/models-folder.js';
import type { Settings } from '../../library/settings/settings.js';
import { UserError } from '../../pipeline/errors.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { lastingPrograms } from '../../recall/install/lasting-paths.js';
import { namedIn } from '../../recall/install/launcher-users.js';
import type { Launch, Placement } from '../../recall/install/piece.js';
import { planInstall } from '../../recall/install/plan.js';
import { jobOf } from '../../recall/install/schedule/job.js';
import {
  candidateSchedulers,
  chooseScheduler,
  planSchedule,
  SCHEDULE,
} from '../../recall/install/schedule/schedule.js';
import { placesOf, requireTarget, TARGETS } from '../../recall/install/targets.js';
import { settingsOf } from '../context.js';
import { suggestion } from '../invocation.js';
import { addExamples } from '../options.js';
import { warn } from '../terminal/output.js';
import { addWiringOptions, carryOut, carryOutSchedule, loadMeaning, MEANING, type WiringFlags } from '../wiring.js';

interface Flags extends WiringFlags {
  readonly force?: boolean;
  readonly export?: string;
  readonly model?: string;
  readonly demo?: boolean;
}

const NAME_WIDTH = Math.max(...TARGETS.map(({ name }) => name.length));

const DESCRIPTION = [
  'Wire recall into an agent, or set up the nightly run or search by meaning. Run it again to repair them.\n',
  ...[
    ...TARGETS,
    { name: SCHEDULE, gives: "a run every night, in this system's scheduler" },
    { name: MEANING, gives: 'search by meaning, with a model that it downloads' },
  ].map(({ name, gives }) => `  ${name.padEnd(NAME_WIDTH)}  ${gives}`),
].join('\n');

export function define(command: Command): void {
  addWiringOptions(command)
    .description(DESCRIPTION)
    .option('--force', 'replace a server or a file of our name that deja-etl did not write')
    .option('--export <folder>', `with ${SCHEDULE}: export to this folder after each run`)
    .option('--model <folder>', `with ${MEANING}: take the model from this folder, and download only its runtime`)
    .action(async (name: string) => {
      const flags = command.optsWithGlobals<Flags>();
      if (flags.export !== undefined && name !== SCHEDULE) {
        throw new UserError(`--export goes only with \`install ${SCHEDULE}\`.`);
      }
      if (name === MEANING) return (await loadMeaning()).installMeaning(command, flags);
      if (flags.model !== undefined) throw new UserError(`--model goes only with \`install ${MEANING}\`.`);
      const settings = await settingsOf(command);
      const { launch, needs } = launchOf(settings);
      await (name === SCHEDULE ? schedule(launch, needs, flags) : wire(name, launch, needs, flags));
      if (!flags.dryRun) noteModelsFolder(settings, warn);
      if (!existsSync(launch.archive)) {
        warn(`There is no archive at ${launch.archive} yet. Load it with: ${suggestion(command, 'run')}`);
      }
      if (launch.bin.split(sep).includes('_npx')) {
        warn("This copy of deja-etl is in npx's cache, and is gone when that is cleared. Install it for good.");
      }
    });
  addExamples(
    command,
    'install claude-auto --dry-run',
    'install junie --db ~/work.duckdb',
    `install ${SCHEDULE}`,
    `install ${MEANING}`,
  );
}

async function wire(name: string, launch: Launch, needs: readonly Placement[], flags: Flags): Promise<void> {
  const target = requireTarget(name);
  const places = placesOf(target, currentEnvironment());
  const plan = planInstall([...needs.map((need) => namedIn(need, places)), ...places], { launch, force: flags.force });
  await carryOut(name, plan, flags, {
    changed: `Restart ${target.label} to recall from ${launch.archive}`,
    unchanged: `Already wired to ${launch.archive}`,
  });
  // What is left is the person's to mend, such as a comment that the agent refuses.
  for (const { piece, path, after } of plan) {
    for (const { problem, remedy = '' } of piece.flaws?.(after) ?? []) warn(`${path} ${problem} ${remedy}`.trimEnd());
  }
}

async function schedule(launch: Launch, needs: readonly Placement[], flags: Flags): Promise<void> {
  if (flags.demo) throw new UserError('The demo never changes, so it has no nightly run. Leave out --demo.');
  if (flags.export === '') throw new UserError('The path of the export folder is empty.');
  const env = currentEnvironment();
  const job = jobOf(launch, flags.export ? ['--export', absolutePath(flags.export)] : [], env);
  const schedulers = flags.dryRun ? candidateSchedulers(env) : [chooseScheduler(env)];
  const plans = schedulers.map((scheduler) => planSchedule(scheduler, job, env, flags.force, needs));
  const [best] = schedulers;
  await carryOutSchedule(plans, flags, {
    changed: `${best?.name} now loads ${launch.archive} every night.\n${best?.note}`,
    unchanged: `${best?.name} already loads ${launch.archive} every night.`,
  });
}

function launchOf({ db, configPath, hasConfig }: Settings): { launch: Launch; needs: Placement[] } {
  const running = { node: process.execPath, bin: createRequire(import.meta.url).resolve('#command') };
  const { needs, ...programs } = lastingPrograms(running, currentEnvironment());
  const launch = {
    ...programs,
    archive: db,
    // Even the default one: without the shell's XDG variables, an agent would miss it and its `noRecall`.
    config: hasConfig ? configPath : undefined,
  };
  return { launch, needs };
}
