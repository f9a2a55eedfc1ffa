// A step is on the branch that its log gives it, or else on its session's.
import { amongSessions } from '../sinks/duckdb/among-sessions.js';
import type { Database } from '../sinks/duckdb/engine.js';

/** Conditions that name the parameter `$branches`. */
export interface BranchSql {
  /** Over `session_no`: the session has a step there. */
  readonly session: string;
  /** Over `session_no` and `branch`. It is never NULL. */
  readonly step: string;
}

export async function branchSql(db: Database, branches: readonly string[]): Promise<BranchSql> {
  const sessions = await db.rows<{ session_no: number; ends_there: boolean }>(
    `SELECT DISTINCT session_no, list_contains($branches, git_branch) AS ends_there
     FROM _etl.own_steps JOIN _etl.sessions USING (session_no)
     WHERE list_contains($branches, coalesce(branch, git_branch))`,
    { branches },
  );
  const among = (some: typeof sessions): string => amongSessions(some.map(({ session_no }) => session_no));
  return {
    session: among(sessions),
    step: `coalesce(list_contains($branches, branch), ${among(sessions.filter(({ ends_there }) => ends_there))})`,
  };
}

/** For each session that was also on other branches, the `seq` of its entries there. */
export async function entriesElsewhere(db: Database, branches: readonly string[]): Promise<Record<number, number[]>> {
  if (branches.length === 0) return {};
  const { session, step } = await branchSql(db, branches);
  const rows = await db.rows<{ session_no: number; seqs: number[] }>(
    `SELECT session_no, list(seq ORDER BY seq) AS seqs FROM _etl.own_steps
     WHERE ${session} AND seq IS NOT NULL AND NOT ${step} GROUP BY session_no`,
    { branches },
  );
  return Object.fromEntries(rows.map(({ session_no, seqs }) => [session_no, seqs]));
}
