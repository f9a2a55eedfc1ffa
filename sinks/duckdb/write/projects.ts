import { isDeepStrictEqual } from 'node:util';
import { below, folderKey, lastSegment } from '../../../pipeline/paths/logged-paths.js';
import type { ProjectFinder } from '../../../pipeline/projects/project-finder.js';
import { isListed, PROJECT_COLUMNS, type Project } from '../../../pipeline/projects/projects.js';
import type { Database } from '../engine.js';

/** Each worktree that the archive knows of, and its main checkout. */
export async function readWorktrees(db: Database): Promise<Map<string, string>> {
  const rows = await db.rows<{ folder: string; checkout: string }>('FROM _etl.worktrees');
  return new Map(rows.map(({ folder, checkout }) => [folder, checkout]));
}

/** Gives every session the project that its folder belongs to now. Returns whether anything changed. */
export async function settleProjects(
  db: Database,
  finder: ProjectFinder,
  exclude: readonly string[],
  runId: string,
): Promise<boolean> {
  const stored = await db.rows<Project & { dir: string }>(`
    SELECT ${PROJECT_COLUMNS} FROM _etl.sessions WHERE project_dir IS NOT NULL GROUP BY ALL ORDER BY min(started_at), dir`);
  for (const { dir } of stored) finder.lookAt(dir);
  // Stores spell one Windows folder in several ways. The earliest session's spelling stands for all.
  const spellings = new Map<string, string>();
  const changed = new Map<string, string>();
  for (const project of stored) {
    const found = finder.projectAt(project.dir).root;
    const root = spellings.get(folderKey(found)) ?? found;
    spellings.set(folderKey(found), root);
    if (root !== project.root) changed.set(project.dir, root);
  }
  if (changed.size > 0) {
    await db.run(
      `UPDATE _etl.sessions SET project_root = root, project = name, run_id = $runId
       FROM (SELECT unnest($dirs) AS dir, unnest($roots) AS root, unnest($names) AS name)
       WHERE project_dir = dir AND project_root <> root`,
      { runId, dirs: [...changed.keys()], roots: [...changed.values()], names: [...changed.values()].map(lastSegment) },
    );
  }
  // A worktree's path names its project, so it is kept only while a session or an exclusion needs it.
  const inUse = [...finder.worktrees].filter(
    ([folder]) => stored.some(({ dir }) => below(folder, dir) !== null) || isListed(finder.projectAt(folder), exclude),
  );
  return (await saveWorktrees(db, new Map(inUse))) || changed.size > 0;
}

async function saveWorktrees(db: Database, worktrees: ReadonlyMap<string, string>): Promise<boolean> {
  if (isDeepStrictEqual(worktrees, await readWorktrees(db))) return false;
  await db.run('DELETE FROM _etl.worktrees');
  await db.run('INSERT INTO _etl.worktrees SELECT unnest($folders), unnest($checkouts)', {
    folders: [...worktrees.keys()],
    checkouts: [...worktrees.values()],
  });
  return true;
}
