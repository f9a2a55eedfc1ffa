import { onlyReads, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import { judgeCommand } from '../../pipeline/commands/judge.js';
import { outcomeOf } from '../../pipeline/outcome.js';
import type { EndedCommand } from '../../sources/hook-events.js';

/** A line such as `error: …` or `java.io.IOException: …`. */
const ERROR_LABEL =
  /^[ \t]{0,8}(?:[\w./-]{1,80}: )?(?:[\w.$]{0,120}(?:Error|Exception)|error|ERROR|fatal|panic)(?:\[\w{1,12}\])?: \S/m;

/**
 * Whether to look for a fix. The judge knows the verdicts of checks only. Where another program's exit code is hidden,
 * an error in its output is enough, since nothing is told unless an earlier session met that error.
 */
export function seemsFailed(command: EndedCommand): boolean {
  const outcome = outcomeOf({ ...command, ...judgeCommand(command) });
  if (outcome === 'failed') return true;
  if (command.status === 'refused' || command.status === 'cancelled') return false;
  const hides = simpleCommandsOf(command.text ?? '').some(
    ({ words, masked }) => (masked || outcome === 'unknown') && !onlyReads(words),
  );
  return hides && ERROR_LABEL.test(command.output ?? '');
}
