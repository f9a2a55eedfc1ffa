import { readCommandLine } from '../../pipeline/commands/command-line.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { errorKey } from '../commands/error-signature.js';
import { type Filter, filterSql } from '../filter.js';

/** Failed commands that printed the same error, whatever its numbers and paths were. */
export interface RecurringError {
  /** What the failures have in common. It stays the same when another one comes. */
  readonly key: string;
  /** The line as it was printed last. The other fields that name one thing are also of that time. */
  readonly error: string;
  /** Without a leading `cd` or a trailing `2>&1 | tail`. */
  readonly command: string | null;
  readonly project: string | null;
  readonly session_id: string;
  readonly entry_id: string;
  readonly occurred_at: string | null;
  readonly failures: number;
  readonly sessions: number;
}

type FailedRun = Omit<RecurringError, 'key' | 'failures' | 'sessions'>;

const LATEST_FAILURES = 2000;

/** Errors that were in the most sessions come first. */
export async function recurringErrors(db: Database, filter: Filter, limit: number): Promise<RecurringError[]> {
  const { session, time, parameters } = await filterSql(db, filter);
  const failures = await db.rows<FailedRun>(
    `SELECT error, left(text, 300) AS command, project, session_id, entry_id, occurred_at
     FROM _etl.shown_steps WHERE error IS NOT NULL AND ${session} AND ${time}
     ORDER BY occurred_at DESC, entry_id LIMIT ${LATEST_FAILURES}`,
    parameters,
  );
  const groups = new Map<string, { latest: FailedRun; sessionIds: string[] }>();
  for (const failure of failures) {
    const key = errorKey(failure.error);
    if (key === null) continue;
    const group = groups.get(key) ?? { latest: failure, sessionIds: [] };
    groups.set(key, group);
    group.sessionIds.push(failure.session_id);
  }
  return [...groups]
    .map(([key, { latest, sessionIds }]) => ({
      key,
      ...latest,
      command: latest.command && readCommandLine(latest.command).command,
      failures: sessionIds.length,
      sessions: new Set(sessionIds).size,
    }))
    .sort((a, b) => b.sessions - a.sessions || b.failures - a.failures)
    .slice(0, limit);
}
