import type { Command } from 'commander';
import { currentHomes } from '../../recall/install/homes.js';
import { planUninstall } from '../../recall/install/plan.js';
import type { Target } from '../../recall/install/targets.js';
import { addExamples } from '../options.js';
import { addWiringOptions, carryOut, type WiringFlags } from '../wiring.js';

export function define(command: Command): void {
  addWiringOptions(command)
    .description('Remove what install wrote, and nothing else. Both junie and junie-auto remove the hooks.')
    .action((target: Target, flags: WiringFlags) =>
      carryOut(target, planUninstall(target, currentHomes()), flags, {
        changed: 'The archive was left as it is.',
        unchanged: `Nothing of deja-etl is wired into ${target}.`,
      }),
    );
  addExamples(command, 'uninstall junie --dry-run', 'uninstall jetbrains');
}
