import stripAnsi from 'strip-ansi';
import { signatureOf } from '../../library/archive/command-text.js';
import type { RestrictedArchive } from '../../library/archive/internal-archive.js';
import { withoutHookContext } from '../../pipeline/hook-context.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';
import type { Fix } from '../../query/commands/results.js';
import { BUDGET } from '../frame.js';
import { failureNote } from './failure-note.js';
import { type Note, SILENCE } from './note.js';

/** Of more steps than this, with no run to test them, most were about something else. */
const MOST_UNTESTED = 3;

/** What followed the error in this output when an earlier session met it. */
export async function fixNote(archive: RestrictedArchive, output: string, patterns: readonly string[]): Promise<Note> {
  // The archive holds the error in this form.
  const error = createRedactor(patterns).redact(withoutHookContext(stripAnsi(output)));
  // "BUILD FAILED" alone is like every other failure.
  const isTelling = signatureOf(error).lines.some(({ telling }) => telling.length > 0);
  const [fix] = isTelling ? (await archive.fix(error, { limit: 1 })).fixes : [];
  if (!fix || !isWorthTelling(fix)) return SILENCE;
  const subject = fix.partial ? 'A similar error came up before' : 'That error came up before';
  return { text: failureNote(subject, fix, BUDGET.fix), marks: [`fix ${fix.entry_id}`] };
}

function isWorthTelling({ outcome, partial, steps, rerun, command }: Fix): boolean {
  if (steps.length === 0) return outcome === 'passed' && rerun?.command !== command;
  if (outcome === 'passed') return true;
  return !partial && (outcome === 'changed' || steps.length <= MOST_UNTESTED);
}
