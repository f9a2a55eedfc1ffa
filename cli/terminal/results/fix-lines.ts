import { codeLines } from '../../../display/code-blocks.js';
import { changeName, lineCounts } from '../../../display/entry-label.js';
import { errorName, FIX_OUTCOMES } from '../../../display/findings.js';
import { counted } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Fix, FixStep } from '../../../query/commands/results.js';
import { blockLines, diffColour } from '../block.js';
import { style } from '../output.js';
import { commandLines } from '../transcript/text.js';
import { fitted, headingLines } from './heading.js';
import type { ShortIds } from './place.js';

const INDENT = '    ';
const COMMAND = { indent: INDENT, keep: [6, 2], copyable: true } as const;

/** The error as it was then, what was done, and how that ended. */
export function fixLines(fix: Fix, ids: ShortIds): string[] {
  const { command, command_outcome, error, steps, steps_omitted, rerun, outcome, answer } = fix;
  const label = (text: string): string => fitted(`  ${style.yellow(text)}`);
  return [
    ...headingLines(fix, ids),
    label(`${errorName(fix)}:`),
    ...(command === null ? [] : commandLines(command, { ...fix, outcome: command_outcome }, COMMAND)),
    ...blockLines(error, { indent: `${INDENT}  ` }),
    ...(steps.length > 0
      ? [label(outcome === 'untested' ? 'What followed, with no run to confirm it:' : 'What followed:')]
      : []),
    ...(steps_omitted > 0 ? [INDENT + style.dim(`… ${counted(steps_omitted, 'earlier step')}`)] : []),
    ...steps.flatMap(stepLines),
    ...(rerun ? [label(`${FIX_OUTCOMES[outcome]}:`), ...stepLines(rerun)] : []),
    ...(answer
      ? [label('The assistant said:'), ...blockLines(answer, { indent: INDENT, keep: [6, 0], codeLines })]
      : []),
  ];
}

function stepLines(step: FixStep): string[] {
  const { kind, command, path, change, diff, subagent } = step;
  if (kind === 'command') return commandLines(command, step, COMMAND);
  const notes = safeLine(`${lineCounts(step)} ${subagent === null ? '' : `sub-agent ${subagent}`}`);
  return [
    fitted(`${INDENT}${changeName(change)} ${style.bold(safeLine(path ?? ''))} ${style.dim(notes)}`.trimEnd()),
    ...blockLines(diff, { indent: `${INDENT}  `, cut: true, keep: [16, 0], colour: diffColour }),
  ];
}
