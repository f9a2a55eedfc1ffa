import { codeLines } from '../../../display/code-blocks.js';
import { changeName, lineCounts } from '../../../display/entry-label.js';
import { errorName, FIX_OUTCOMES } from '../../../display/findings.js';
import { fixStory, leadName } from '../../../display/fix-story.js';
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
/** Earlier edits are named without their diffs. The last ones are those that stayed. */
const MOST_DIFFS = 3;

/** The error as it was then, its cure, and how that ended. */
export function fixLines(fix: Fix, ids: ShortIds): string[] {
  const { command, command_outcome, error, cure, steps_omitted, outcome } = fix;
  const { lead, others, rerun, answer } = fixStory(fix);
  const leftOut = others.length + steps_omitted;
  const withDiffs = lead.filter(({ diff }) => diff).slice(-MOST_DIFFS);
  const label = (text: string): string => fitted(`  ${style.yellow(text)}`);
  return [
    ...headingLines(fix, ids),
    label(`${errorName(fix)}:`),
    ...(command === null ? [] : commandLines(command, { ...fix, outcome: command_outcome }, COMMAND)),
    ...blockLines(error, { indent: `${INDENT}  ` }),
    ...(lead.length > 0 ? [label(`${leadName(fix)}:`)] : []),
    ...lead.flatMap((step) => stepLines(withDiffs.includes(step) ? step : { ...step, diff: null })),
    ...(leftOut > 0
      ? [INDENT + style.dim(`… ${counted(leftOut, cure.length > 0 ? 'other step' : 'earlier step')}`)]
      : []),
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
