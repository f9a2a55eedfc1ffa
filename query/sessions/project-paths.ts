import { posix } from 'node:path';
import { below, folderKey, isAbsolute, slashed } from '../../pipeline/paths/logged-paths.js';
import { ProjectFinder } from '../../pipeline/projects/project-finder.js';
import { counterpartOf } from '../../pipeline/projects/worktree-paths.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { readWorktrees } from '../../sinks/duckdb/write/projects.js';
import { WORKTREE_SUFFIXES } from '../../sources/registry.js';
import { remembered } from '../remembered.js';

/** Turns a path in a worktree, or in a folder that has moved, into the same path under the project's root. */
export type ToRoot = (path: string) => string;

/** Knows the archive's worktrees and aliases, and any new worktree on this disk that holds `livePath`. */
export async function readToRoot(db: Database, livePath?: string): Promise<ToRoot> {
  const finder = new ProjectFinder(WORKTREE_SUFFIXES);
  if (livePath !== undefined) finder.lookAt(livePath);
  const sessions = await db.rows<{ dir: string; root: string }>(
    'SELECT DISTINCT project_dir AS dir, project_root AS root FROM _etl.sessions WHERE project_dir <> project_root',
  );
  const moves = [
    ...(await readWorktrees(db)),
    ...finder.worktrees,
    ...sessions.map(({ dir, root }) => [counterpartOf(dir, root), root] as const),
  ];
  const roots = new Map(moves.map(([dir, root]) => [folderKey(dir), root]));
  return remembered((path) => {
    if (!isAbsolute(path)) return path;
    // There may be hundreds of worktrees, so the path's own folders are looked up, from the innermost.
    for (let dir = slashed(path); dir !== posix.dirname(dir); dir = posix.dirname(dir)) {
      const root = roots.get(folderKey(dir));
      if (root !== undefined) return [slashed(root), below(dir, path)].filter(Boolean).join('/');
    }
    return finder.projectAt(path).root;
  });
}
