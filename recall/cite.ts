import { FIX_OUTCOMES } from '../display/findings.js';
import { localDay } from '../display/format.js';
import type { FixOutcome } from '../query/commands/results.js';
import type { Exchange, Outline } from '../query/sessions/exchanges.js';
import type { SessionLabel } from '../query/sessions/results.js';
import { withoutOfferedPatches } from '../sources/decoders/offered-patches.js';
import { excerpt, listed } from './frame.js';

/** Names a session so that an agent can tell the person, and can ask the tool for more. */
export function cite(session: Pick<SessionLabel, 'session_id'> & Partial<SessionLabel>, time: string | null): string {
  const title = session.title ? ` "${excerpt(session.title, 80)}"` : '';
  return `${localDay(time)}${title} (${excerpt(session.session_id, 100)})`;
}

/** An indented line for each part that there is, each within its bytes. */
export function exchangeLines(
  { asked, answer, files }: Pick<Exchange, 'asked' | 'answer' | 'files'>,
  bytes: { readonly asked: number; readonly answer: number; readonly files: number },
): string[] {
  return [
    asked && `  Asked: ${excerpt(asked, bytes.asked)}`,
    answer && `  ${answerLine(answer, bytes.answer)}`,
    files.length > 0 && `  Changed: ${listed(files, bytes.files)}`,
  ].filter((line) => typeof line === 'string');
}

export function answerLine(answer: string, bytes: number): string {
  return `Answer: ${excerpt(withoutOfferedPatches(answer), bytes)}`;
}

export function code(command: string | null, bytes: number): string {
  return `\`${excerpt(command ?? '', bytes)}\``;
}

/** An edit has a path, and a command has none. */
export function remedyOf(path: string | null, command: string | null, bytes: number): string {
  return path === null ? `ran ${code(command, bytes)}` : `edited ${path}`;
}

export function outcomeSentence(outcome: FixOutcome, rerun: string | null, bytes: number): string {
  if (outcome === 'untested') return `${FIX_OUTCOMES.untested}.`;
  return `Then ${code(rerun, bytes)} ${outcome === 'passed' ? 'passed' : 'failed in another way'}.`;
}

/** The exchange that an entry belongs to. */
export function exchangeAt({ exchanges }: Outline, seq: number): Exchange | undefined {
  return exchanges.findLast((exchange) => exchange.seq <= seq) ?? exchanges[0];
}
