import { unlisted } from '../../pipeline/projects/private-list.js';
import { ProjectFinder } from '../../pipeline/projects/project-finder.js';
import { PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { readTwins } from '../../sinks/duckdb/write/exclusions.js';
import { readOtherFolders } from '../../sinks/duckdb/write/projects.js';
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
  const pairs = (await readTwins(db)).filter((pair) => pair.some((id) => ids.has(id)));
  return [...new Set([...ids, ...pairs.flat()])];
}
