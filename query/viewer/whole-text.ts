import { NotFoundError } from '../../pipeline/errors.js';
import type { Database } from '../../sinks/duckdb/engine.js';

/** The start of a text or a diff, as a result has it, and where in its session to look for it. */
export interface Excerpt {
  readonly start: string;
  /** It is in this entry, or else in the nearest that has it on that `side`. */
  readonly seq: number;
  readonly side: 'before' | 'after';
}

export interface WholeText {
  readonly seq: number;
  readonly text: string;
}

/** `id` is a whole session id. */
export async function wholeText(db: Database, id: string, { start, seq, side }: Excerpt): Promise<WholeText> {
  const [found] = await db.rows<WholeText>(
    `SELECT seq, CASE WHEN starts_with(diff, $start) THEN diff ELSE text END AS text FROM _etl.own_steps
     WHERE session_no = (SELECT session_no FROM _etl.sessions WHERE session_id = $id)
       AND seq ${side === 'after' ? '>=' : '<='} $seq
       AND (starts_with(diff, $start) OR starts_with(ltrim(text), ltrim($start)))
     ORDER BY abs(seq - $seq) LIMIT 1`,
    { id, start, seq },
  );
  if (!found) throw new NotFoundError('The archive does not have the rest of this text.');
  return found;
}
