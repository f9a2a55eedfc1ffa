import { groupBy } from '../../pipeline/lists.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { IS_REQUEST, stepsOf } from './session-steps.js';

/** The start of the prompt that asked for a turn's work. For "Yes, go on", that is the prompt before it. */
type AskedIn = (sessionNo: number, turn: number) => string | undefined;

const CHARACTERS = 300;
const SESSIONS_AT_ONCE = 50;
const ASSENT = /^(?:(?:y|yes|yep|ok|okay|sure|please|go|on|ahead|do|it|that|continue|proceed|retry|try|again)\b\W*)+$/i;

/** Reads what was asked in these sessions, up to a turn. */
export async function readAsked(db: Database, sessionNos: readonly number[], lastTurn: number): Promise<AskedIn> {
  const batches: { session_no: number; turn: number; text: string }[][] = [];
  for (let at = 0; at < sessionNos.length; at += SESSIONS_AT_ONCE) {
    const steps = stepsOf(sessionNos.slice(at, at + SESSIONS_AT_ONCE), `kind = 'prompt' AND turn <= ${lastTurn}`);
    const select = `SELECT session_no, turn, left(text, ${CHARACTERS}) AS text FROM ${steps}`;
    batches.push(await db.rows(`${select} WHERE ${IS_REQUEST} AND text IS NOT NULL ORDER BY seq`));
  }
  const prompts = groupBy(batches.flat(), ({ session_no }) => session_no);
  return (sessionNo, turn) => {
    const earlier = prompts.get(sessionNo)?.filter((prompt) => prompt.turn <= turn) ?? [];
    return (earlier.findLast(({ text }) => !ASSENT.test(text.trim())) ?? earlier.at(-1))?.text;
  };
}
