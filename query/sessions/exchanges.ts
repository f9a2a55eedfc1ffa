import type { EntryKind } from '../../pipeline/model.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import type { SessionLabel } from './results.js';
import { LABEL_COLUMNS } from './session-label.js';
import { stepsOf, WORKED } from './session-steps.js';

/** One turn, in short. */
export interface Exchange {
  /** Of its first entry. */
  readonly seq: number;
  readonly occurred_at: string | null;
  /** The start of the prompt, unless the tool wrote it. */
  readonly asked: string | null;
  /** The start of the last thing that the assistant said. */
  readonly answer: string | null;
  /** The files that it changed. */
  readonly files: readonly string[];
}

export interface Outline extends SessionLabel {
  readonly updated_at: string | null;
  readonly exchanges: readonly Exchange[];
}

interface Row {
  readonly session_no: number;
  readonly turn: number;
  readonly seq: number;
  readonly occurred_at: string | null;
  readonly kind: EntryKind;
  readonly text: string | null;
}

const CHARACTERS = 1200;

/** The latest sessions inside the filter, turn by turn. `ids` narrows them. */
export async function outlineSessions(
  db: Database,
  filter: Filter,
  limit: number,
  ids?: readonly string[],
): Promise<Outline[]> {
  const { session, parameters } = await filterSql(db, filter, '_etl.shown_sessions');
  const sessions = await db.rows<Omit<Outline, 'exchanges'> & Pick<Row, 'session_no'>>(
    `SELECT session_no, ${LABEL_COLUMNS}, updated_at FROM _etl.shown_sessions
     WHERE ${session} AND ${ids ? 'list_contains($ids, session_id)' : 'true'}
     ORDER BY updated_at DESC, session_id LIMIT $limit`,
    { ...parameters, ids, limit },
  );
  if (sessions.length === 0) return [];
  const rows = await db.rows<Row>(
    `SELECT session_no, turn, seq, occurred_at, kind,
       CASE WHEN kind = 'edit' THEN path WHEN NOT generated THEN left(text, ${CHARACTERS}) END AS text
     FROM ${stepsOf(sessions.map(({ session_no }) => session_no))}
     WHERE kind IN ('prompt', 'answer', 'result') OR (kind = 'edit' AND ${WORKED}) ORDER BY seq`,
  );
  return sessions.map(({ session_no, ...label }) => ({
    ...label,
    exchanges: exchangesOf(rows.filter((row) => row.session_no === session_no)),
  }));
}

function exchangesOf(rows: readonly Row[]): Exchange[] {
  const turns = new Map<number, [Row, ...Row[]]>();
  for (const row of rows) if (!turns.get(row.turn)?.push(row)) turns.set(row.turn, [row]);
  return [...turns.values()].map((steps) => {
    const texts = (...kinds: EntryKind[]): string[] =>
      steps.flatMap(({ kind, text }) => (kinds.includes(kind) && text ? text : []));
    return {
      seq: steps[0].seq,
      occurred_at: steps[0].occurred_at,
      asked: texts('prompt')[0] ?? null,
      answer: texts('answer', 'result').at(-1) ?? null,
      files: [...new Set(texts('edit'))],
    };
  });
}
