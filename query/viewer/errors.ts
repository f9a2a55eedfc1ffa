import { setImmediate } from 'node:timers/promises';
import type { Database } from '../../sinks/duckdb/engine.js';
import { resemblance, signatureOf } from '../commands/error-signature.js';
import { type Filter, filterSql } from '../filter.js';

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

type Failure = Omit<RecurringError, 'error' | 'failures' | 'sessions'>;

/** Only the latest failures are read, and of each output only this much of either end. */
const LIMITS = { failures: 2000, end: 1500 };

/** Errors that were in the most sessions come first. */
export async function recurringErrors(db: Database, filter: Filter, limit: number): Promise<RecurringError[]> {
  const { session, time, parameters } = await filterSql(db, filter, '_etl.sessions');
  const failures = await db.rows<Failure & { output: string }>(
    `SELECT left(text, 300) AS command, project, session_id, entry_id, occurred_at,
       CASE WHEN length(output) > 2 * $end THEN concat(left(output, $end), chr(10), right(output, $end)) ELSE output END AS output
     FROM _etl.shown_steps WHERE kind = 'command' AND outcome = 'failed' AND output <> '' AND ${session} AND ${time}
     ORDER BY occurred_at DESC, entry_id LIMIT $failures`,
    { ...parameters, ...LIMITS },
  );
  const groups = new Map<string, { latest: Failure; error: string; sessionIds: string[] }>();
  for (const { output, ...failure } of failures) {
    // Other requests are answered in between.
    await setImmediate();
    const line = signatureOf(output).lines.findLast(({ telling }) => telling.length > 0);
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
