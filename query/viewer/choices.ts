import type { Database } from '../../sinks/duckdb/engine.js';

/** A project or a source, and what the archive holds of it. */
export interface Choice {
  readonly name: string;
  readonly sessions: number;
  readonly entries: number;
  readonly updated_at: string | null;
}

/** What the filters can choose from, with the latest first. */
export interface Choices {
  readonly projects: readonly Choice[];
  readonly sources: readonly Choice[];
  readonly branches: readonly { readonly name: string; readonly projects: readonly string[] }[];
  /** The first and the last step of each month that has any. They are moments, as the page has a zone of its own. */
  readonly months: readonly { readonly first: string; readonly last: string }[];
}

export async function readChoices(db: Database): Promise<Choices> {
  const choices = (column: 'project' | 'source'): Promise<Choice[]> =>
    db.rows(
      `SELECT ${column} AS name, count(*) AS sessions, sum(entry_count) AS entries, max(updated_at) AS updated_at
       FROM _etl.shown_sessions WHERE ${column} IS NOT NULL GROUP BY ALL ORDER BY updated_at DESC, name`,
    );
  return {
    projects: await choices('project'),
    sources: await choices('source'),
    branches: await db.rows(
      `SELECT coalesce(branch, git_branch) AS name, coalesce(list(DISTINCT project) FILTER (project NOT NULL), []) AS projects
       FROM (SELECT session_no, branch, max(occurred_at) AS last_at FROM _etl.own_steps WHERE seq IS NOT NULL GROUP BY ALL)
       JOIN _etl.shown_sessions USING (session_no)
       WHERE trim(name) <> '' GROUP BY name ORDER BY max(last_at) DESC, name`,
    ),
    months: await db.rows(
      `SELECT min(occurred_at) AS first, max(occurred_at) AS last FROM _etl.shown_steps WHERE occurred_at IS NOT NULL
       GROUP BY date_trunc('month', make_timestamp(epoch_us(occurred_at))) ORDER BY first DESC`,
    ),
  };
}
