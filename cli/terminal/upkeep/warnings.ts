import { quote } from 'shlex';
import { counted } from '../../../display/format.js';
import { describeUnmatched } from '../../../library/checks/fault.js';
import type { RunResult } from '../../../library/write/run.js';

const IDS_SHOWN = 10;

/** What a run or an import found out about `exclude` and `noRecall`. */
export function privacyWarnings({
  excluded_but_archived: held,
  waiting = [],
  unmatched_entries: unmatched = [],
}: Pick<RunResult, 'excluded_but_archived'> & Partial<RunResult>): string[] {
  const lines = unmatched.map(describeUnmatched);
  if (waiting.length > 0) {
    lines.push(
      `Left ${counted(waiting.length, 'new session')} for a later run: the index that names their projects could not be read whole, and they may be excluded.`,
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
