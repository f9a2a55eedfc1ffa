import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { Exclusions } from '../../pipeline/merge/exclusions.js';
import { FolderTable } from '../../pipeline/paths/folder-table.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { projectSelector } from '../../pipeline/paths/typed-paths.js';
import { foldersOnPath, isCalled, PROJECT_COLUMNS, type Project, selecting } from '../../pipeline/projects/projects.js';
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
  // The name of a worktree, or of a folder before its move, covers its subfolders too.
  const ownFolders = sessions.map((session) => ({ ...session, root: session.dir }));
  const isSelected = selecting([selector], [...sessions, ...ownFolders]);
  const folderCalled = ({ root }: Project): string | undefined =>
    isAbsolute(selector) ? undefined : foldersOnPath(root ?? '').find(({ path }) => isCalled(path, selector))?.path;
  const found = sessions.filter((session) => isSelected(session) || folderCalled(session) !== undefined);
  if (found.length === 0) throw new NotFoundError(`No session belongs to the project "${selector}".`);
  if (isAbsolute(selector)) return found;

  const folders = outermost(found.flatMap((session) => folderCalled(session) ?? session.root ?? []));
  const refusal = (problem: string, choices: readonly string[]): UserError =>
    new UserError([`${problem} Give the folder:`, ...choices.map((folder) => `  ${folder}`)].join('\n'));
  if (folders.length > 1) throw refusal(`${folders.length} folders have the name "${selector}".`, folders);
  // A folder such as `~/src` is where projects are kept, and its name is too easily typed for all that it would erase.
  const roots = outermost(found.flatMap(({ root }) => root ?? []));
  if (roots.length > 1 && foldersOnPath(folders[0] ?? '').length === 1)
    throw refusal(`"${selector}" holds ${roots.length} projects.`, [...folders, ...roots]);
  return found;
}

function outermost(folders: readonly string[]): string[] {
  const table = new FolderTable(folders.map((folder) => [folder, true]));
  return [...table].flatMap(([folder]) => (table.around(folder).length === 1 ? folder : [])).sort();
}
