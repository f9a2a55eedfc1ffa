import type { Problem } from '../../pipeline/model.js';
import { PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import type { Database } from '../../sinks/duckdb/engine.js';

export interface ArchiveCounts {
  readonly sessions: number;
  readonly entries: number;
  readonly sessions_forgotten: number;
  readonly sessions_excluded: number;
  /** When a run, an import or a forget last changed it. */
  readonly changed_at: string | null;
}

export interface UnknownKind {
  readonly source: string;
  readonly kind: string;
  readonly occurrences: number;
}

export function archiveCounts(db: Database): Promise<ArchiveCounts> {
  return db.row(`
    SELECT count(*) AS sessions, coalesce(sum(entry_count), 0) AS entries,
      (SELECT count(*) FROM _etl.barred WHERE reason = 'forgotten') AS sessions_forgotten,
      (SELECT count(*) FROM _etl.barred ANTI JOIN _etl.sessions USING (session_id) WHERE reason = 'excluded') AS sessions_excluded,
      (SELECT max(finished_at) FROM _etl.runs) AS changed_at
    FROM _etl.shown_sessions`);
}

export function sessionsBySource(db: Database): Promise<{ source: string; sessions: number }[]> {
  return db.rows(
    'SELECT source, count(*) AS sessions FROM _etl.shown_sessions GROUP BY ALL ORDER BY sessions DESC, source',
  );
}

export function storedProblems(db: Database): Promise<Problem[]> {
  return db.rows('SELECT path, line, code, detail, occurrences FROM _etl.problems ORDER BY ALL');
}

export function unknownKinds(db: Database): Promise<UnknownKind[]> {
  return db.rows(`
    SELECT source, kind, sum(occurrences) AS occurrences FROM _etl.unknown_kinds JOIN _etl.units USING (unit_id)
    GROUP BY ALL ORDER BY occurrences DESC, source, kind`);
}

/** The folder of each project, the one with the latest session first. */
export function projectFolders(db: Database): Promise<{ path: string; sessions: number }[]> {
  return db.rows(`
    SELECT project_root AS path, count(*) AS sessions FROM _etl.shown_sessions
    WHERE project_root IS NOT NULL GROUP BY path ORDER BY max(updated_at) DESC, path`);
}

export async function hasExclusions(db: Database): Promise<boolean> {
  return (await db.rows("FROM _etl.barred WHERE reason = 'excluded' LIMIT 1")).length > 0;
}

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
