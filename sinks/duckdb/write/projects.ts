import { isDeepStrictEqual } from 'node:util';
import type { Privacy } from '../../../pipeline/merge/admission.js';
import { below, folderKey, lastSegment } from '../../../pipeline/paths/logged-paths.js';
import type { FolderMap } from '../../../pipeline/projects/project-finder.js';
import { isListed } from '../../../pipeline/projects/projects.js';
import type { Database } from '../engine.js';
import { RowAppender } from './row-appender.js';

/** A folder where sessions ran, and one of the roots that they have. */
interface StoredFolder {
  readonly dir: string;
  readonly root: string;
  /** This run wrote one of those sessions. */
  readonly touched: boolean;
}

/** Each worktree that the archive knows of, and its main checkout. */
export async function readWorktrees(db: Database): Promise<Map<string, string>> {
  const rows = await db.rows<{ folder: string; checkout: string }>('FROM _etl.worktrees');
  return new Map(rows.map(({ folder, checkout }) => [folder, checkout]));
}

/** The projects of a snapshot's sessions, and the worktrees that they follow. */
export class Projects {
  /** As the snapshot was taken. */
  readonly worktrees: FolderMap;
  readonly #db: Database;
  readonly #runId: string;
  changedAny = false;

  constructor(db: Database, runId: string, worktrees: FolderMap) {
    this.#db = db;
    this.#runId = runId;
    this.worktrees = worktrees;
  }

  /** Gives sessions the project that their folder belongs to: `all`, or those that this run wrote or found a worktree for. */
  async settle({ projects: finder, exclude }: Privacy, all: boolean): Promise<void> {
    const stored = await this.#db.rows<StoredFolder>(
      `SELECT project_dir AS dir, project_root AS root, bool_or($all OR run_id = $runId) AS touched
       FROM _etl.sessions WHERE project_dir IS NOT NULL GROUP BY dir, root ORDER BY min(started_at), dir`,
      { all, runId: this.#runId },
    );
    for (const { dir, touched } of stored) if (touched) finder.lookAt(dir);
    const isNews = (folder: string): boolean => finder.worktrees.get(folder) !== this.worktrees.get(folder);
    const found = [...finder.worktrees.keys()].filter(isNews);
    await this.#saveRoots(stored, ({ dir, root, touched }) =>
      touched || found.some((folder) => below(folder, dir) !== null) ? finder.projectAt(dir).root : root,
    );
    // A worktree's path names its project, so it is kept only while a session or an exclusion needs it.
    const isNeeded = (folder: string): boolean =>
      stored.some(({ dir }) => below(folder, dir) !== null) || isListed(finder.projectAt(folder), exclude);
    await this.#saveWorktrees(
      new Map([...finder.worktrees].filter(([folder]) => !(all || isNews(folder)) || isNeeded(folder))),
    );
  }

  async #saveRoots(stored: readonly StoredFolder[], rootOf: (folder: StoredFolder) => string): Promise<void> {
    // Stores spell one Windows folder in several ways. The earliest session's spelling stands for all.
    const spellings = new Map<string, string>();
    const changed = new Map<string, string>();
    for (const folder of stored) {
      const found = rootOf(folder);
      const root = spellings.get(folderKey(found)) ?? found;
      spellings.set(folderKey(found), root);
      if (root !== folder.root) changed.set(folder.dir, root);
    }
    if (changed.size === 0) return;
    this.changedAny = true;
    const roots = [...changed.values()];
    await this.#db.run(
      `UPDATE _etl.sessions SET project_root = root, project = name, run_id = $runId
       FROM (SELECT unnest($dirs) AS dir, unnest($roots) AS root, unnest($names) AS name)
       WHERE project_dir = dir AND project_root <> root`,
      { runId: this.#runId, dirs: [...changed.keys()], roots, names: roots.map(lastSegment) },
    );
  }

  async #saveWorktrees(worktrees: FolderMap): Promise<void> {
    if (isDeepStrictEqual(worktrees, this.worktrees)) return;
    this.changedAny = true;
    await this.#db.run('DELETE FROM _etl.worktrees');
    await RowAppender.insert(this.#db, 'worktrees', worktrees);
  }
}
