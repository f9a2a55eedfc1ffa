// What was asked and said in the turns that made a change, and what they cost.
import { groupBy } from '../../pipeline/lists.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { EXCERPTS } from '../excerpts.js';
import { readRequests } from '../sessions/prompts.js';
import type { EntryMark, Evidence, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS } from '../sessions/session-label.js';
import { IS_ANSWER, stepsOf } from '../sessions/session-steps.js';
import { COST_COLUMNS } from '../stats/cost.js';
import type { Cost } from '../stats/results.js';
import type { WhySession, WhyTurn } from './results.js';
import type { Step } from './steps.js';

/** One session's part in a change. */
export interface Part {
  readonly sessionNo: number;
  readonly evidence: readonly Evidence[];
  /** One for each line that it wrote. Without any, its commands that made the commits. */
  readonly marks: readonly { readonly step: Step; readonly path: string | null }[];
  readonly lines: number;
}

interface Said extends EntryMark {
  readonly turn: number;
  readonly subagent: string | null;
  readonly is_answer: boolean;
  readonly text: string | null;
}

/** It says what comes next, and not why: "Now let me update the tests:". */
const NARRATION =
  /^(?:\*\*[^\n]{0,80}\*\*$|(?:\w+[.,!] )?(?:now|next|let me|let's|i'll|i will|i need|also)\b[^\n]{0,110}$)|^[^\n]{0,80}:$/i;

export async function readLabels(db: Database, sessionNos: readonly number[]): Promise<Map<number, SessionLabel>> {
  if (sessionNos.length === 0) return new Map();
  const rows = await db.rows<SessionLabel & { session_no: number }>(
    `SELECT session_no, ${LABEL_COLUMNS} FROM _etl.sessions WHERE list_contains($sessionNos::INTEGER[], session_no)`,
    { sessionNos },
  );
  return new Map(rows.map(({ session_no, ...label }) => [session_no, label]));
}

export async function describePart(db: Database, label: SessionLabel, part: Part): Promise<WhySession> {
  const { sessionNo, marks, lines, evidence } = part;
  const turns = [...groupBy(marks, ({ step }) => step.turn)]
    .sort(([a], [b]) => a - b)
    .map(([turn, own]) => {
      const [largest] = [...groupBy(own, ({ step }) => step.seq)].sort(([, a], [, b]) => b.length - a.length);
      return { turn, seq: largest?.[0], paths: own.flatMap(({ path }) => path ?? []) };
    });
  const numbers = turns.map(({ turn }) => turn);
  const steps = stepsOf([sessionNo], `turn IN (${numbers.join()})`);
  const cost = await db.row<Cost>(`SELECT ${COST_COLUMNS} FROM ${steps}`);
  const isProse = `(${IS_ANSWER} OR kind = 'thought')`;
  const [said, requestIn] = await Promise.all([
    db.rowsApart<Said>(
      `SELECT entry_id, seq, occurred_at, turn, subagent, ${IS_ANSWER} AS is_answer,
       CASE WHEN ${isProse} THEN nullif(left(trim(text), ${EXCERPTS.reason}), '') END AS text
     FROM ${steps} WHERE ${isProse} OR seq IN (${turns.map(({ seq }) => seq).join()}) ORDER BY seq`,
    ),
    readRequests(db, new Map([[sessionNo, numbers]])),
  ]);
  const described = turns.flatMap(({ turn, seq, paths }): WhyTurn[] => {
    const mark = said.find((step) => step.seq === seq);
    if (!mark) return [];
    const prose = said.filter((step) => step.turn === turn && step.text !== null);
    const reason = reasonAmong(prose, mark);
    const answer = prose.findLast((step) => step.is_answer && step.subagent === null && step.seq > mark.seq);
    const { entry_id, occurred_at } = mark;
    const words = { ...requestIn(sessionNo, turn), reason: reason?.text ?? null, answer: answer?.text ?? null };
    return [{ entry_id, seq: mark.seq, occurred_at, ...words, lines: paths.length, paths: [...new Set(paths)] }];
  });
  return { ...label, lines, evidence, ...cost, turns: described };
}

/** The last words before the entry that explain something, from the agent that made it if there are any. */
function reasonAmong(prose: readonly Said[], mark: Said): Said | undefined {
  const before = prose.filter(({ seq }) => seq < mark.seq);
  const own = before.filter(({ subagent }) => subagent === mark.subagent);
  const explains = ({ text }: Said): boolean => !NARRATION.test(text?.trim() ?? '');
  return own.findLast(explains) ?? before.findLast((step) => step.subagent === null && explains(step)) ?? own.at(-1);
}
