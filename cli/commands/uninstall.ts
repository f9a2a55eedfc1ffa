import type { Command } from 'commander';
import { currentEnvironment } from '../../library/settings/environment.js';
import { withUnusedLauncher } from '../../recall/install/launcher-users.js';
import { planUninstall } from '../../recall/install/plan.js';
import { planUnschedule, SCHEDULE } from '../../recall/install/schedule/schedule.js';
import { placesOf, requireTarget } from '../../recall/install/targets.js';
import { addExamples } from '../options.js';
import { addWiringOptions, carryOut, carryOutSchedule, loadMeaning, MEANING, type WiringFlags } from '../wiring.js';

export function define(command: Command): void {
  addWiringOptions(command)
    .description(
      'Remove what install wrote, and nothing else. A target takes its hooks with it, with or without -auto.',
    )
    .action(async (name: string, flags: WiringFlags) => {
      if (name === MEANING) return (await loadMeaning()).uninstallMeaning(command, flags);
      return name === SCHEDULE ? unschedule(flags) : unwire(name, flags);
    });
  addExamples(command, 'uninstall junie --dry-run', 'uninstall junie', `uninstall ${SCHEDULE}`);
}

function unwire(name: string, flags: WiringFlags): Promise<void> {
  const env = currentEnvironment();
  const plan = withUnusedLauncher(planUninstall(placesOf(requireTarget(name), env)), env);
  return carryOut(name, plan, flags, {
    changed: 'The archive was left as it is.',
    unchanged: `Nothing of deja-etl is wired into ${name}.`,
  });
}

function unschedule(flags: WiringFlags): Promise<void> {
  const plan = planUnschedule(currentEnvironment());
  return carryOutSchedule(plan ? [plan] : [], flags, {
    changed: 'The nightly run is off. The archive was left as it is.',
    unchanged: 'deja-etl has set up no nightly run.',
  });
}
