import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sep } from 'node:path';
import type { Command } from 'commander';
import { currentHomes } from '../../recall/install/homes.js';
import type { Launch } from '../../recall/install/piece.js';
import { planInstall } from '../../recall/install/plan.js';
import type { Target } from '../../recall/install/targets.js';
import { settingsOf } from '../context.js';
import { suggestion } from '../invocation.js';
import { addExamples } from '../options.js';
import { warn } from '../terminal/output.js';
import { addWiringOptions, carryOut, type WiringFlags } from '../wiring.js';

const DESCRIPTION = `Wire recall into Junie or AI Assistant. Run it again to repair the wiring after an upgrade.

  junie       the deja tool, the /deja command, a skill and a few rules
  junie-auto  the same, and hooks that recall unasked in Junie's CLI
  jetbrains   the deja tool, for AI Assistant in every JetBrains IDE`;

export function define(command: Command): void {
  addWiringOptions(command)
    .description(DESCRIPTION)
    .option('--force', 'replace a server, command or skill of our name that another program wrote')
    .action(async (target: Target, flags: WiringFlags & { force?: boolean }) => {
      const launch = await launchOf(command);
      const agent = target === 'jetbrains' ? 'the IDE' : 'Junie';
      await carryOut(target, planInstall(target, currentHomes(), { launch, force: flags.force }), flags, {
        changed: `Restart ${agent} to recall from ${launch.archive}`,
        unchanged: `Already wired to ${launch.archive}`,
      });
      if (!existsSync(launch.archive)) {
        warn(`There is no archive at ${launch.archive} yet. Load it with: ${suggestion(command, 'run')}`);
      }
      if (launch.bin.split(sep).includes('_npx')) {
        warn("This copy of deja-etl is in npx's cache, and recall stops when that is cleared. Install it for good.");
      }
    });
  addExamples(command, 'install junie-auto --dry-run', 'install junie-auto', 'install jetbrains --db ~/work.duckdb');
}

async function launchOf(command: Command): Promise<Launch> {
  const { db, configPath, hasConfig } = await settingsOf(command);
  return {
    node: process.execPath,
    bin: createRequire(import.meta.url).resolve('#command'),
    archive: db,
    // Even the default one: without the shell's XDG variables, an agent would miss it and its `noRecall`.
    config: hasConfig ? configPath : undefined,
  };
}
