import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { Exclusions } from '../../pipeline/merge/exclusions.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { projectSelector } from '../../pipeline/paths/typed-paths.js';
import { inProjects, PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { readTwins } from '../../sinks/duckdb/write/exclusions.js';
import type { SessionLabel } from './results.js';
import { resolveIdToErase } from './session-id.js';
import { LABEL_COLUMNS } from './session-label.js';

export interface Forgettable extends SessionLabel, Project {
  readonly updated_at: string | null;
}

const SESSIONS = `SELECT ${LABEL_COLUMNS}, ${PROJECT_COLUMNS}, updated_at FROM _etl.sessions`;

/** All that forgetting a source would erase. The other halves of delegated chats stay. */
export function sessionsOfSource(db: Database, source: string): Promise<Forgettable[]> {
  return db.rows(`${SESSIONS} WHERE source = $source ORDER BY updated_at, session_id`, { source });
}

/** All that forgetting these sessions and projects would erase, the other halves of delegated chats included. */
export async function findForgettable(
  db: Database,
  ids: readonly string[],
  projects: readonly string[],
): Promise<Forgettable[]> {
  const sessions = await db.rows<Forgettable>(`${SESSIONS} ORDER BY updated_at, session_id`);
  const erased = new Exclusions();
  for (const id of ids) erased.add(await resolveIdToErase(db, id), 'forgotten');
  for (const project of projects) {
    for (const { session_id } of sessionsOf(sessions, projectSelector(project))) erased.add(session_id, 'forgotten');
  }
  erased.spreadOver(await readTwins(db));
  return sessions.filter((session) => erased.reasons.has(session.session_id));
}

function sessionsOf(sessions: readonly Forgettable[], selector: string): Forgettable[] {
  const found = sessions.filter((session) => inProjects(session, [selector]));
  if (found.length === 0) throw new NotFoundError(`No session belongs to the project "${selector}".`);
  const folders = [...new Set(found.flatMap((session) => session.root ?? []))].sort();
  if (isAbsolute(selector) || folders.length < 2) return found;
  const lines = folders.map((folder) => `  ${folder}`);
  throw new UserError([`${folders.length} folders have the name "${selector}". Give the folder:`, ...lines].join('\n'));
}
