import stripAnsi from 'strip-ansi';
import { fixStory } from '../../display/fix-story.js';
import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { isInCode } from '../../query/commands/code-findings.js';
import type { CommandRecord } from '../../query/commands/command-record.js';
import { errorKey, type KeyLine, signatureOf } from '../../query/commands/error-signature.js';
import { cureOf } from '../../query/commands/fix-cure.js';
import type { Fix } from '../../query/commands/results.js';
import type { CommandLesson } from '../../query/lessons/results.js';
import { cite, code, outcomeSentence, remedyOf } from '../cite.js';
import { BUDGET, excerpt, frame, listed, roomBeside } from '../frame.js';
import { type Note, SILENCE } from './note.js';
import type { ProjectHistory } from './project-history.js';

/** An earlier failure, and what followed it. */
interface EarlierFailure extends Pick<Fix, 'session_id' | 'occurred_at' | 'outcome'> {
  readonly error: string | null;
  readonly steps: readonly { readonly path: string | null; readonly command: string | null }[];
  readonly rerun: { readonly command: string | null } | null;
}

const LEAD = 'Next: ';

/** Of more steps than this, with no run to test them, most were about something else. */
const MOST_UNTESTED = 3;

/** An error of fewer words, such as "no such file or directory", is similar to too many. */
const LEAST_FOR_SIMILAR = 5;

/** Silent unless the command is likely to fail. */
export async function commandNote({ archive, redact }: ProjectHistory, command: string, folder: string): Promise<Note> {
  const warning = await archive.commandWarning(redact(command), redact(folder));
  if (!warning) return SILENCE;
  return 'lesson' in warning ? lessonNote(warning.lesson) : recordNote(warning.record);
}

function lessonNote(lesson: CommandLesson): Note {
  const { program, sessions, error, worked, worked_at } = lesson;
  const form = lesson.with
    ? ` with ${code(lesson.with, 50)}`
    : lesson.without
      ? ` without ${code(lesson.without, 50)}`
      : '';
  const subject = `${code(program, 40)}${form} failed here in ${sessions} sessions`;
  const lines = [
    `Error: ${excerpt(error, 110)}`,
    `Worked: ${code(worked, 140)}, ${cite({ session_id: worked_at.session_id }, worked_at.occurred_at)}`,
  ];
  return {
    kind: 'command',
    text: frame(subject, lines, BUDGET.tool),
    cites: [worked_at.session_id],
    marks: [markOf(error)],
  };
}

function recordNote(record: CommandRecord): Note {
  const { sessions, attempt } = record;
  const subject = `This command failed here in each of the last ${sessions} sessions that ran it`;
  // Unless the command then passed, nothing ties what followed to its failure.
  const tested = attempt?.outcome === 'passed' ? attempt : undefined;
  const cure = tested ? cureOf(tested, record.error ?? '') : [];
  const steps = (cure.length > 0 ? cure : (tested?.remedies ?? [])).map(({ path, text }) => ({ path, command: text }));
  const rerun = tested?.rerun ? { command: tested.rerun.text } : null;
  const outcome = tested?.outcome ?? 'untested';
  return {
    kind: 'command',
    cites: [record.session_id],
    // Without a cure, one may yet be found once the error is known.
    marks: tested ? [markOf(record.error ?? '')] : [],
    text: failureNote(subject, { ...record, steps, rerun, outcome }, BUDGET.tool),
  };
}

/** What followed the error in this output when an earlier session met it. */
export async function fixNote({ archive, redact }: ProjectHistory, output: string): Promise<Note> {
  // The archive holds the error in this form.
  const error = redact(withoutHookContext(stripAnsi(output)));
  // "BUILD FAILED" alone is like every other failure.
  const cause = signatureOf(error).lines.find(({ distinctive }) => distinctive.length > 0);
  if (cause === undefined) return SILENCE;
  // The rest of a log of findings holds other findings.
  const [fix] = (await archive.fix(isInCode(cause.text) ? cause.text : error, { limit: 1 })).fixes;
  if (!fix || !isWorthTelling(fix, cause)) return SILENCE;
  const subject = fix.partial ? 'A similar error came up before' : 'That error came up before';
  return {
    text: failureNote(subject, { ...fix, steps: fixStory(fix).lead }, BUDGET.fix),
    kind: 'fix',
    cites: [fix.session_id],
    marks: [markOf(fix.error)],
  };
}

/** An error's cure is told once, before its command or after it. */
function markOf(error: string): string {
  return `error ${errorKey(error, { evenIfCommon: true })}`;
}

/** @param cause The line of the live output that says most. */
function isWorthTelling({ outcome, partial, steps, cure, error }: Fix, cause: KeyLine): boolean {
  // Findings in code are much alike and each has its own cure, so only the very same one counts, and only if it went.
  // Nor does one word tell an error from every line that holds it.
  if (isInCode(cause.text) || cause.distinctive.length < 2)
    return (
      !partial &&
      errorKey(error) === errorKey(cause.text) &&
      (cure.length > 0 || (outcome === 'passed' && steps.length > 0))
    );
  if (steps.length === 0) return cure.length > 0;
  if (outcome === 'passed') return !partial || (cure.length > 0 && cause.distinctive.length >= LEAST_FOR_SIMILAR);
  const isPlausible =
    steps.length === 1 || (steps.length <= MOST_UNTESTED && steps.some(({ kind }) => kind === 'edit'));
  return !partial && (cure.length > 0 || isPlausible);
}

/** What was done matters most, so it gets all the room that the rest leaves. */
function failureNote(subject: string, failure: EarlierFailure, budget: number): string {
  const { session_id, occurred_at, error, steps, outcome, rerun } = failure;
  const head = cite({ session_id }, occurred_at) + (error ? `: ${excerpt(error, budget / 4)}` : '');
  if (steps.length === 0 && !rerun) return frame(subject, [head], budget);
  const [only] = steps;
  if (steps.length === 1 && outcome === 'passed' && only?.command && only.command === rerun?.command) {
    return frame(subject, [head, `Worked: ${code(only.command, 140)}`], budget);
  }
  const end = outcomeSentence(outcome, rerun?.command ?? null, 60);
  const remedies = [...new Set(steps.map(({ path, command }) => remedyOf(path, command, 100)))];
  const done = LEAD + listed(remedies, roomBeside(subject, [head, LEAD, end], budget));
  return frame(subject, remedies.length > 0 ? [head, done, end] : [head, end], budget);
}
