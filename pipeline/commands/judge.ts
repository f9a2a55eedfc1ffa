import type { Content, Entry } from '../model.js';
import { outcomeOf } from '../outcome.js';
import { refusalIn } from '../refusals.js';
import { causeIn } from './cause.js';
import { CHECKERS, says, statementsOf } from './checkers.js';
import { type Check, checksRunBy } from './checks-run.js';
import { readCommandLine } from './command-line.js';
import { type OutputLine, outputLines } from './output-lines.js';

/** Raised with any change of what a command is judged to be, so that stored ones are judged again. */
export const JUDGE_VERSION = '1';

type Command = Partial<Pick<Content, 'text' | 'status' | 'exitCode' | 'output'>>;
type Judgement = Pick<Entry, 'verdict' | 'error'>;

const AS_LOGGED: Judgement = { verdict: null, error: null };
/** Its status or exit code tells of the person's or the agent's doing, and nothing of the command. */
const NO_OUTCOME: Judgement = { verdict: 'unknown', error: null };

/** What a command's output adds to its status and exit code. */
export function judgeCommand({ text, status = null, exitCode = null, output }: Command): Judgement {
  if (status === 'refused') return AS_LOGGED;
  const logged = outcomeOf({ status, exitCode });
  if (status === 'cancelled') return logged === 'unknown' ? AS_LOGGED : NO_OUTCOME;
  if (wasRefused(status, exitCode, output ?? '')) return NO_OUTCOME;
  if (!output) return AS_LOGGED;
  if (logged === 'failed') {
    const onlyShows = Boolean(text) && readCommandLine(text ?? '').actions.length === 0;
    return { verdict: null, error: causeIn(outputLines(output), onlyShows) };
  }
  if (!text) return AS_LOGGED;

  const checks = checksRunBy(text);
  // Of a check that the line runs again, the last run counts.
  const lastRuns = new Map(checks.map((check) => [check.command, check]));
  const hidden = [...lastRuns.values()].filter(({ masked }) => masked || exitCode === null);
  if (hidden.length === 0) return AS_LOGGED;
  const lines = outputLines(output);
  const printsItself = /\becho\b|\bprintf\b|<</.test(text);
  const theirs = printsItself ? lines.filter((line) => !text.includes(line.text.trim())) : lines;
  const failed = hidden.some((check) =>
    statesFailure(theirs, check, checks.filter(({ command }) => command === check.command).length > 1),
  );
  return failed ? { verdict: 'failed', error: causeIn(lines) } : AS_LOGGED;
}

/** Earlier releases stored a refusal under the log's own word, or as a failure. */
function wasRefused(status: string | null, exitCode: number | null, output: string): boolean {
  if (status === 'rejected' || status === 'declined') return true;
  return status === 'failed' && refusalIn(output, exitCode) !== null;
}

function statesFailure(lines: readonly OutputLine[], { checkers, runsOthers }: Check, ranAgain: boolean): boolean {
  const { fails, reports, passes } = statementsOf(runsOthers ? CHECKERS : checkers);
  const last = (statement: RegExp): number => lines.findLastIndex((line) => says(statement, line));
  const failure = last(fails);
  if (failure >= 0 && !ranAgain) return true;
  const complaint = Math.max(failure, last(reports));
  return complaint >= 0 && complaint > last(passes);
}
