import type { Database } from '../../sinks/duckdb/engine.js';
import { stepsOf } from './session-steps.js';

interface Prompt {
  readonly session_no: number;
  readonly turn: number;
  /** Its start. */
  readonly text: string;
}

const CHARACTERS = 300;

/** What the person typed in a few sessions, in order, up to a turn if one is named. */
export function promptsOf(
  db: Database,
  sessionNos: readonly number[],
  lastTurn = Number.MAX_SAFE_INTEGER,
): Promise<Prompt[]> {
  return db.rows(
    `SELECT session_no, turn, left(text, ${CHARACTERS}) AS text
     FROM ${stepsOf(sessionNos, `kind = 'prompt' AND turn <= ${lastTurn}`)} WHERE NOT generated AND text IS NOT NULL ORDER BY seq`,
  );
}

/** Of one session's prompts, the one that asked for a turn's work. For "Yes, go on", that is the prompt before it. */
export function askedIn(prompts: readonly Prompt[], turn: number): string | undefined {
  const earlier = prompts.filter((prompt) => prompt.turn <= turn);
  return (earlier.findLast(({ text }) => !isAssent(text)) ?? earlier.at(-1))?.text;
}

function isAssent(prompt: string): boolean {
  return /^(?:(?:y|yes|yep|ok|okay|sure|please|go|on|ahead|do|it|that|continue|proceed|retry|try|again)\b\W*)+$/i.test(
    prompt.trim(),
  );
}
