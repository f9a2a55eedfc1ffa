import { unlisted } from '../../pipeline/projects/private-list.js';
import { ProjectFinder } from '../../pipeline/projects/project-finder.js';
import { PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { readOtherFolders } from '../../sinks/duckdb/write/other-folders.js';
import { WORKTREE_SUFFIXES } from '../../sources/registry.js';

/** The sessions that worked in a listed project, whichever they belong to, and the other halves of those. */
export async function visitorsOf(db: Database, list: readonly string[]): Promise<string[]> {
  const otherFolders = list.length === 0 ? [] : [...(await readOtherFolders(db))];
  if (otherFolders.length === 0) return [];
  const finder = new ProjectFinder(WORKTREE_SUFFIXES);
  const visited = [...new Set(otherFolders.flatMap(([, folders]) => folders))].map((dir) => finder.projectIn(dir));
  const known = await db.rows<Project>(`SELECT DISTINCT ${PROJECT_COLUMNS} FROM _etl.sessions`);
  const shown = new Set(unlisted([...known, ...visited], list));
  const hidden = new Set(visited.flatMap((project) => (shown.has(project) ? [] : project.dir)));
  const ids = new Set(otherFolders.flatMap(([id, folders]) => (folders.some((dir) => hidden.has(dir)) ? id : [])));
  if (ids.size === 0) return [];
  const halves = await db.rows<{ id: string }>(
    `SELECT unnest([session_id, twin_id]) AS id FROM _etl.sessions
     WHERE twin_id IS NOT NULL AND list_has_any($ids, [session_id, twin_id])`,
    { ids: [...ids] },
  );
  return [...new Set([...ids, ...halves.map(({ id }) => id)])];
}
