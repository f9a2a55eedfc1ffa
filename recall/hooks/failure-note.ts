import type { FixOutcome } from '../../query/commands/results.js';
import { cite, outcomeSentence, remedyOf } from '../cite.js';
import { excerpt, frame, listed, roomBeside } from '../frame.js';

/** An earlier failure, and what followed it. */
export interface Failure {
  readonly session_id: string;
  readonly occurred_at: string | null;
  readonly error: string | null;
  readonly steps: readonly { readonly path: string | null; readonly command: string | null }[];
  readonly outcome: FixOutcome;
  readonly rerun: { readonly command: string | null } | null;
}

const LEAD = 'Next: ';

/** What was done matters most, so it gets all the room that the rest leaves. */
export function failureNote(subject: string, failure: Failure, budget: number): string {
  const { session_id, occurred_at, error, steps, outcome, rerun } = failure;
  const head = cite({ session_id }, occurred_at) + (error ? `: ${excerpt(error, budget / 4)}` : '');
  if (steps.length === 0 && !rerun) return frame(subject, [head], budget);
  const end = outcomeSentence(outcome, rerun?.command ?? null, 60);
  const remedies = [...new Set(steps.map(({ path, command }) => remedyOf(path, command, 100)))];
  const done = LEAD + listed(remedies, roomBeside(subject, [head, LEAD, end], budget));
  return frame(subject, remedies.length > 0 ? [head, done, end] : [head, end], budget);
}
