import { PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import type { Database } from '../../sinks/duckdb/engine.js';

interface SessionProject extends Project {
  readonly id: string;
  /** It takes no more text, for its own project's sake or its twin's. */
  readonly excluded: boolean;
}

export function sessionProjects(db: Database): Promise<SessionProject[]> {
  return db.rows(`
    SELECT session_id AS id, ${PROJECT_COLUMNS}, coalesce(reason = 'excluded', false) AS excluded
    FROM _etl.shown_sessions LEFT JOIN _etl.barred USING (session_id) ORDER BY id`);
}

/** The hashes of the entries of `exclude` that keep some session out. */
export async function matchedExclusions(db: Database): Promise<Set<string>> {
  const rows = await db.rows<{ entry: string }>('SELECT DISTINCT entry FROM _etl.exclude_matches');
  return new Set(rows.map(({ entry }) => entry));
}
