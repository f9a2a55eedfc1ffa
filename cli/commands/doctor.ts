import type { Command } from 'commander';
import { diagnose } from '../../library/checks/doctor.js';
import { currentEnvironment } from '../../library/settings/environment.js';
import type { SettingsOptions } from '../../library/settings/settings.js';
import { checkInstalled } from '../../recall/install/checkup.js';
import { suggestion } from '../invocation.js';
import { addExamples, addRootOptions, EXAMPLE_ROOT_FLAG, flagsWithRoots, jsonOption } from '../options.js';
import { print, printJson } from '../terminal/output.js';
import { type Checkup, checkupLines } from '../terminal/upkeep/checkup.js';

export function define(command: Command): void {
  addRootOptions(command)
    .description('Explain what was found and what is wrong. It changes nothing, and exits 0 whatever it finds.')
    .addOption(jsonOption())
    .action(async () => {
      const flags = flagsWithRoots<SettingsOptions & { json?: boolean }>(command);
      const diagnosis = await diagnose(flags, (rest) => suggestion(command, rest));
      const installed = checkInstalled(currentEnvironment());
      const faults = [...diagnosis.faults, ...installed.faults];
      const checkup: Checkup = {
        ok: faults.length === 0 && !diagnosis.problems.some((problem) => problem.file_exists),
        ...diagnosis,
        wiring: installed.wiring,
        faults,
      };
      await (flags.json ? printJson(checkup) : print(checkupLines(checkup)));
    });
  addExamples(command, 'doctor', 'doctor --json', `doctor ${EXAMPLE_ROOT_FLAG} /backup/sessions`);
}
