import stripAnsi from 'strip-ansi';
import { fixStory } from '../../display/fix-story.js';
import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { signatureOf } from '../../query/commands/error-signature.js';
import { cureOf } from '../../query/commands/fix-cure.js';
import type { Fix } from '../../query/commands/results.js';
import { cite, outcomeSentence, remedyOf } from '../cite.js';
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

/** Silent unless the command has failed in this project of late. */
export async function commandNote({ archive, redact }: ProjectHistory, command: string, folder: string): Promise<Note> {
  const record = await archive.commandRecord(redact(command), redact(folder));
  if (!record) return SILENCE;
  const { runs, failures, attempt } = record;
  const subject = `This command failed here ${runs === 1 ? 'on its last run' : `in ${failures} of its last ${runs} runs`}`;
  // Unless the command ran again, nothing ties what followed to its failure.
  const tested = attempt?.rerun ? attempt : undefined;
  const cure = tested ? cureOf(tested, record.error ?? '') : [];
  const steps = (cure.length > 0 ? cure : (tested?.remedies ?? [])).map(({ path, text }) => ({ path, command: text }));
  const rerun = tested?.rerun ? { command: tested.rerun.text } : null;
  const outcome = tested?.outcome ?? 'untested';
  return {
    kind: 'command',
    cites: [record.session_id],
    text: failureNote(subject, { ...record, steps, rerun, outcome }, BUDGET.tool),
  };
}

/** What followed the error in this output when an earlier session met it. */
export async function fixNote({ archive, redact }: ProjectHistory, output: string): Promise<Note> {
  // The archive holds the error in this form.
  const error = redact(withoutHookContext(stripAnsi(output)));
  // "BUILD FAILED" alone is like every other failure.
  const isDistinctive = signatureOf(error).lines.some(({ distinctive }) => distinctive.length > 0);
  const [fix] = isDistinctive ? (await archive.fix(error, { limit: 1 })).fixes : [];
  if (!fix || !isWorthTelling(fix)) return SILENCE;
  const subject = fix.partial ? 'A similar error came up before' : 'That error came up before';
  return {
    text: failureNote(subject, { ...fix, steps: fixStory(fix).lead }, BUDGET.fix),
    kind: 'fix',
    cites: [fix.session_id],
    marks: [`fix ${fix.entry_id}`],
  };
}

function isWorthTelling({ outcome, partial, steps, cure }: Fix): boolean {
  if (steps.length === 0) return cure.length > 0;
  if (outcome === 'passed') return true;
  return !partial && (outcome === 'changed' || cure.length > 0 || steps.length <= MOST_UNTESTED);
}

/** What was done matters most, so it gets all the room that the rest leaves. */
function failureNote(subject: string, failure: EarlierFailure, budget: number): string {
  const { session_id, occurred_at, error, steps, outcome, rerun } = failure;
  const head = cite({ session_id }, occurred_at) + (error ? `: ${excerpt(error, budget / 4)}` : '');
  if (steps.length === 0 && !rerun) return frame(subject, [head], budget);
  const end = outcomeSentence(outcome, rerun?.command ?? null, 60);
  const remedies = [...new Set(steps.map(({ path, command }) => remedyOf(path, command, 100)))];
  const done = LEAD + listed(remedies, roomBeside(subject, [head, LEAD, end], budget));
  return frame(subject, remedies.length > 0 ? [head, done, end] : [head, end], budget);
}
