import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { inProjects, PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import type { Database } from '../duckdb/engine.js';
import { dataFiles, NO_MONTH, TABLES } from './layout.js';
import type { Selection } from './manifest.js';
import type { EarlierExports } from './ownership.js';

/** What is left out stays as the last export to the folder had it. An empty list selects all. */
export interface SelectionChange {
  readonly projects?: readonly string[] | undefined;
  readonly sources?: readonly string[] | undefined;
  readonly content?: boolean | undefined;
}

export interface StoredSession extends Project {
  readonly no: number;
  readonly id: string;
  readonly source: string;
  readonly month: string;
  /** Changes with any row of the session. */
  readonly state: string;
  /** For a delegated chat, its agent's session, if the archive has that. */
  readonly twin: string | null;
  readonly hidden: boolean;
}

export interface SelectedSession extends StoredSession {
  /** A delegated chat whose agent's session stays behind. It is exported whole, in that session's place. */
  readonly standsIn: boolean;
}

/** Also those with model calls and no entry, which the view `sessions` leaves out. */
export function storedSessions(db: Database): Promise<StoredSession[]> {
  return db.rows<StoredSession>(`
    SELECT session_no AS no, session_id AS id, source, ${PROJECT_COLUMNS}, session_id || ' ' || run_id AS state,
      coalesce(strftime(timezone('UTC', started_at), '%Y-%m'), '${NO_MONTH}') AS month, hidden,
      CASE WHEN twin_id IN (SELECT session_id FROM _etl.sessions) THEN twin_id END AS twin
    FROM _etl.sessions ORDER BY month, session_id`);
}

export function selectSessions(
  sessions: readonly StoredSession[],
  { projects, sources }: Selection,
): SelectedSession[] {
  const selected = sessions.filter(
    (session) =>
      (projects.length === 0 || inProjects(session, projects)) &&
      (sources.length === 0 || sources.includes(session.source)),
  );
  const ids = new Set(selected.map(({ id }) => id));
  return selected
    .map((session) => ({ ...session, standsIn: session.twin !== null && !ids.has(session.twin) }))
    .filter(({ hidden, standsIn }) => !hidden || standsIn);
}

/** Each part is kept until it is named again, so that naming a project never starts to share content. */
export function selectionOf(
  { folder, name, projects, sources, content }: SelectionChange & { readonly folder: string; readonly name: string },
  { own, earlier, formerNames }: EarlierExports,
  sessions: readonly StoredSession[],
): Selection {
  const unknown = projects?.find((project) => !sessions.some((session) => inProjects(session, [project])));
  if (unknown !== undefined)
    throw new NotFoundError(`No session is in the project "${unknown}". Nothing was exported.`);
  // On a disk that ignores letter case, the files of a former name can pass for those of the new one.
  const unlisted =
    !own && formerNames.length === 0 && TABLES.some((table) => dataFiles(folder, table, name).length > 0);
  if (unlisted && [projects, sources, content].includes(undefined)) {
    throw new UserError(
      `${folder} has files of "${name}" but not their manifest, which says what may be shared. To replace them, run ` +
        '`deja-etl export` with --project or --all-projects, with --source or --all-sources, and with ' +
        '--content or --no-content.',
    );
  }
  return {
    projects: [...new Set(projects ?? earlier?.selection.projects)],
    sources: [...new Set(sources ?? earlier?.selection.sources)],
    content: content ?? earlier?.selection.content ?? true,
  };
}
