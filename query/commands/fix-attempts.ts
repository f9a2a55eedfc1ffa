import { COMMAND_CHARACTERS, type CommandLine, readCommandLine } from '../../pipeline/commands/command-line.js';
import { hasTraits } from '../../pipeline/kinds.js';
import { remembered } from '../remembered.js';
import type { TranscriptEntry } from '../sessions/results.js';
import { stepsOf, WORKED } from '../sessions/session-steps.js';
import { isCorrection, repeatsJob } from './fix-reruns.js';
import type { FixOutcome } from './results.js';

/** What has to be known of an entry to follow an error through a session. */
export interface PlainStep extends Pick<TranscriptEntry, 'seq' | 'turn' | 'kind' | 'exit_code'> {
  /** The line of a command. */
  readonly text: string | null;
  readonly failed: boolean;
  readonly worked: boolean;
}

export interface TracedStep extends PlainStep {
  /** Its output, or for a prompt its text, holds the error. */
  readonly hasErrorText: boolean;
}

/** An error, what was done about it, and how that ended. */
export interface FixAttempt<Row extends PlainStep> {
  readonly error: Row;
  readonly outcome: FixOutcome;
  /** The edits, and the commands that did something, between the error and the outcome. */
  readonly remedies: readonly Row[];
  readonly rerun: Row | null;
  /** The last thing that the assistant said in the turn of the outcome. */
  readonly answer: Row | null;
}

/** A rerun counts only within this many turns of the error's last occurrence. */
const MOST_TURNS = 2;
/** A command that is put right comes within this many steps of its failure, the assistant's remarks among them. */
const MOST_STEPS_TO_CORRECT = 8;

/** Selects a `PlainStep`. */
export const STEP_COLUMNS = `seq, turn, kind, exit_code, outcome = 'failed' AS failed, ${WORKED} AS worked,
  CASE WHEN kind = 'command' THEN left(text, ${COMMAND_CHARACTERS}) END AS text`;

/** A subquery over the steps that can tell what came of an error, given its first and last occurrence in a session. */
export function stepsAfter(sessionNo: number, firstSeq: number, lastSeq: number): string {
  return `(FROM ${stepsOf([sessionNo], `seq >= ${firstSeq}`)}
    WHERE kind NOT IN ('usage', 'file_view', 'thought', 'plan')
      AND turn <= (SELECT turn + ${MOST_TURNS} FROM ${stepsOf([sessionNo], `seq = ${lastSeq}`)}))`;
}

/** What was tried each time that an error came up in one session. An error that nothing followed is left out. */
export function fixAttemptsOf<Row extends TracedStep>(steps: readonly Row[]): FixAttempt<Row>[] {
  return attemptsAt(steps, ({ hasErrorText }) => hasErrorText);
}

/** Like `fixAttemptsOf`, for steps that are put to one error after another. */
export function attemptsAt<Row extends PlainStep>(
  steps: readonly Row[],
  hasErrorText: (step: Row) => boolean,
): FixAttempt<Row>[] {
  const read = remembered(readCommandLine);
  const lineOf = ({ kind, text }: Row): CommandLine => read(kind === 'command' ? (text ?? '') : '');
  const isRemedy = (step: Row): boolean => step.worked && (step.kind === 'edit' || lineOf(step).actions.length > 0);
  // A command that worked and printed the error was showing a log or a source file, unless its exit code says nothing.
  const showsError = (step: Row): boolean => {
    if (!hasErrorText(step)) return false;
    if (step.kind !== 'command' || step.failed) return true;
    return lineOf(step).actions.length > 0 && (step.exit_code === null || lineOf(step).masked);
  };

  const lastOfEachTurn = (some: readonly Row[]): Map<number, Row> => new Map(some.map((step) => [step.turn, step]));
  const lastErrors = lastOfEachTurn(steps.filter(showsError));
  const lastAnswers = lastOfEachTurn(steps.filter(({ kind }) => hasTraits(kind, 'answer')));

  // A narrower run that passes proves nothing if the error is back before the turn ends.
  const confirms = (run: Row, failure: Row): boolean =>
    lineOf(run).command === lineOf(failure).command || (lastErrors.get(run.turn)?.seq ?? -1) < run.seq;

  const corrects = (at: number, failedAt: number): boolean => {
    const [step, failure] = [steps[at] as Row, steps[failedAt] as Row];
    if (step.kind !== 'command' || !step.worked || !failure.failed || step.turn !== failure.turn) return false;
    if (at - failedAt > MOST_STEPS_TO_CORRECT) return false;
    const edited = steps.slice(failedAt, at).some(({ kind }) => kind === 'edit');
    return !edited && isCorrection(failure.text ?? '', step.text ?? '');
  };

  const attempts: FixAttempt<Row>[] = [];
  for (let at = 0; at < steps.length; at++) {
    let error = steps[at] as Row;
    if (!showsError(error)) continue;
    let last = error;
    let lastAt = at;
    const failedAt = [at];
    let rerun: Row | null = null;
    let remedies: Row[] = [];
    while (rerun === null && (steps[at + 1]?.turn ?? Number.POSITIVE_INFINITY) <= last.turn + MOST_TURNS) {
      const step = steps[++at] as Row;
      if (showsError(step)) {
        [last, lastAt] = [step, at];
        failedAt.push(at);
        // Once a command reproduces a pasted error, the next run of that command decides the outcome.
        if (error.kind !== 'command' && step.kind === 'command') [error, remedies] = [step, []];
      } else if (
        (isRerun(step, lineOf(step), [lineOf(error), lineOf(last)], remedies.length > 0) && confirms(step, last)) ||
        failedAt.slice(-MOST_STEPS_TO_CORRECT).some((failure) => corrects(at, failure))
      )
        rerun = step;
      else if (isRemedy(step)) remedies.push(step);
    }
    if (rerun === null) {
      // Without a rerun, only the remedies of one turn count, and only those after the error's last occurrence.
      const later = remedies.filter(({ seq }) => seq > last.seq);
      remedies = later.filter(({ turn }) => turn === later[0]?.turn && turn <= last.turn + 1);
    }
    const end = rerun ?? remedies.at(-1) ?? last;
    const said = lastAnswers.get(end.turn);
    const answer = said && said.seq > end.seq ? said : null;
    const answered = answer !== null && (last.kind === 'prompt' || last.kind === 'attachment');
    const outcome = rerun === null ? 'untested' : rerun.failed ? 'changed' : 'passed';
    if (rerun !== null || remedies.length > 0 || answered) attempts.push({ error, outcome, remedies, rerun, answer });
    if (rerun === null) at = lastAt;
  }
  return attempts;
}

function isRerun(step: PlainStep, line: CommandLine, failures: readonly CommandLine[], remedied: boolean): boolean {
  // Another failure after no change at all is no progress.
  if (!step.worked && !(step.failed && remedied)) return false;
  return failures.some((failure) => repeatsJob(failure, line));
}
