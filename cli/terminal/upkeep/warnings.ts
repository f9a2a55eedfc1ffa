import { quote } from 'shlex';
import { counted } from '../../../display/format.js';
import { describeUnmatched } from '../../../library/checks/fault.js';
import type { RunResult } from '../../../library/write/run.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';

const IDS_SHOWN = 10;

function some(ids: readonly string[]): string {
  return [...ids.slice(0, IDS_SHOWN).map(safeLine), ...(ids.length > IDS_SHOWN ? ['…'] : [])].join(' ');
}

/** What a run or an import found out about `exclude` and `noRecall`. */
export function privacyWarnings({
  excluded_but_archived: held,
  left_out: leftOut = [],
  waiting = [],
  unmatched_entries: unmatched = [],
}: Pick<RunResult, 'excluded_but_archived'> & Partial<RunResult>): string[] {
  const lines = unmatched.map(describeUnmatched);
  if (waiting.length > 0) {
    lines.push(
      `Left ${counted(waiting.length, 'new session')} for a later run: what names their projects could not be read whole, and they may be excluded: ${some(waiting)}`,
    );
  }
  if (leftOut.length > 0) {
    lines.push(
      `Left out ${counted(leftOut.length, 'session')} that worked in an excluded project, or may belong to one: ${some(leftOut)}`,
    );
  }
  if (held.length > 0) {
    const erase = held.length > IDS_SHOWN ? 'doctor' : `forget ${held.map(quote).join(' ')}`;
    lines.push(
      `The archive already holds ${counted(held.length, 'session')} of an excluded project. Nothing more is added. To erase what is there: deja-etl ${erase}`,
    );
  }
  return lines;
}
