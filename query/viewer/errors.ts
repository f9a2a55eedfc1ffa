import { setImmediate } from 'node:timers/promises';
import { groupBy } from '../../pipeline/lists.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { signatureOf } from '../commands/error-signature.js';
import { resemblance } from '../commands/resemblance.js';
import { type Filter, filterSql } from '../filter.js';
import { PIECE } from '../sessions/session-steps.js';

/** Failed commands that printed the same error, whatever its numbers and paths were. */
export interface RecurringError {
  /** The line as it was printed last. The other fields that name one thing are also of that time. */
  readonly error: string;
  readonly command: string | null;
  readonly project: string | null;
  readonly session_id: string;
  readonly entry_id: string;
  readonly occurred_at: string | null;
  readonly failures: number;
  readonly sessions: number;
}

type FailedRun = Omit<RecurringError, 'error' | 'failures' | 'sessions'>;

interface StoredOutput {
  readonly entry_id: string;
  readonly session_no: number;
  readonly seq: number;
  readonly piece: number;
}

/** Only the latest failures are read, and of each output only this much of either end. */
const LIMITS = { failures: 2000, end: 1500 };

/** Errors that were in the most sessions come first. */
export async function recurringErrors(db: Database, filter: Filter, limit: number): Promise<RecurringError[]> {
  const { session, time, parameters } = await filterSql(db, filter);
  const failures = await db.rows<FailedRun & StoredOutput>(
    `SELECT *, ${PIECE} AS piece FROM (
       SELECT left(text, 300) AS command, project, session_id, entry_id, occurred_at, session_no, seq, revision_size
       FROM _etl.shown_steps WHERE kind = 'command' AND outcome = 'failed' AND ${session} AND ${time}
       ORDER BY occurred_at DESC, entry_id LIMIT ${LIMITS.failures})
     ORDER BY occurred_at DESC, entry_id`,
    parameters,
  );
  const outputs = await outputEnds(db, failures);
  const groups = new Map<string, { latest: FailedRun; error: string; sessionIds: string[] }>();
  for (const { command, project, session_id, entry_id, occurred_at } of failures) {
    const failure = { command, project, session_id, entry_id, occurred_at };
    const output = outputs.get(entry_id) ?? '';
    // Other requests are answered in between.
    await setImmediate();
    const line = signatureOf(output).lines.findLast(({ distinctive }) => distinctive.length > 0);
    if (!line) continue;
    const key = line.words.join(' ');
    if (groups.get(key)?.sessionIds.push(failure.session_id)) continue;
    const error = resemblance({ lines: [line] }, output.split(/[\r\n]+/))?.line;
    if (error) groups.set(key, { latest: failure, error, sessionIds: [failure.session_id] });
  }
  return [...groups.values()]
    .map(({ latest, error, sessionIds }) => ({
      ...latest,
      error,
      failures: sessionIds.length,
      sessions: new Set(sessionIds).size,
    }))
    .sort((a, b) => b.sessions - a.sessions || b.failures - a.failures)
    .slice(0, limit);
}

/** Both ends of each output, by `entry_id`. */
async function outputEnds(db: Database, places: readonly StoredOutput[]): Promise<Map<string, string | null>> {
  const outputs = new Map<string, string | null>();
  for (const some of groupBy(places, ({ piece }) => piece).values()) {
    // The ranges let DuckDB skip row groups.
    const range = (column: 'session_no' | 'seq'): string => {
      const values = some.map((place) => place[column]);
      return `${column} BETWEEN ${Math.min(...values)} AND ${Math.max(...values)}`;
    };
    const rows = await db.rows<{ entry_id: string; output: string | null }>(
      `SELECT entry_id,
         CASE WHEN length(output) > 2 * $end THEN concat(left(output, $end), chr(10), right(output, $end)) ELSE output END AS output
       FROM _etl.own_steps
       WHERE ${range('session_no')} AND ${range('seq')} AND kind = 'command' AND entry_id IN (SELECT unnest($ids))`,
      { end: LIMITS.end, ids: some.map(({ entry_id }) => entry_id) },
    );
    for (const { entry_id, output } of rows) outputs.set(entry_id, output);
  }
  return outputs;
}
