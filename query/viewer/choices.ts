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
}

export async function readChoices(db: Database): Promise<Choices> {
  const choices = (column: 'project' | 'source'): Promise<Choice[]> =>
    db.rows(
      `SELECT ${column} AS name, count(*) AS sessions, sum(entry_count) AS entries, max(updated_at) AS updated_at
       FROM _etl.shown_sessions WHERE ${column} IS NOT NULL GROUP BY ALL ORDER BY updated_at DESC, name`,
    );
  return { projects: await choices('project'), sources: await choices('source') };
}
