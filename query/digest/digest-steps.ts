import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';

/** What tells one group of a digest from another. */
export interface GroupName {
  readonly project: string | null;
  readonly branch: string | null;
}

export function groupKey({ project, branch }: GroupName): string {
  return JSON.stringify([project, branch]);
}

export interface DigestSteps {
  /** A subquery: `_etl.own_steps` with the columns of their sessions. A step without a `branch` has its session's. */
  readonly steps: string;
  readonly parameters: Parameters;
}

export async function digestSteps(db: Database, filter: Filter): Promise<DigestSteps> {
  const { session, time, parameters } = await filterSql(db, filter);
  const steps = `(
    SELECT own_steps.* REPLACE (coalesce(branch, git_branch) AS branch), session_id, project, project_dir, project_root
    FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no) WHERE ${session} AND ${time})`;
  return { steps, parameters };
}
