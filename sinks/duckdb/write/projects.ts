import { isDeepStrictEqual } from 'node:util';
import type { Privacy } from '../../../pipeline/merge/admission.js';
import { folderKey, lastSegment } from '../../../pipeline/paths/logged-paths.js';
import { joinNamesakes } from '../../../pipeline/projects/namesakes.js';
import type { FolderMap } from '../../../pipeline/projects/project-finder.js';
import type { Database } from '../engine.js';
import { readOtherFolders } from './other-folders.js';
import { RowAppender } from './row-appender.js';

/** A folder where sessions ran, and one of the roots that they have. */
interface StoredFolder {
  readonly dir: string;
  readonly root: string;
  /** This run wrote one of those sessions. */
  readonly touched: boolean;
}

/** Each worktree that the archive knows of, and its main checkout. An excluded folder stands for itself. */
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

  /**
   * The sessions that this run wrote and that may be of an excluded project, with the entries that they match. What
   * shows whose worktree a session ran in can be read after it.
   */
  async excluded({ projects: finder, exclude }: Privacy): Promise<{ id: string; entries: string[] }[]> {
    if (exclude.length === 0) return [];
    const folders = await this.#db.rows<{ dir: string; ids: string[] | null }>(
      `SELECT project_dir AS dir, list(session_id) FILTER (run_id = $runId) AS ids
       FROM _etl.sessions WHERE project_dir IS NOT NULL GROUP BY dir`,
      { runId: this.#runId },
    );
    const projects = folders.map(({ dir, ids }) => ({ project: finder.projectIn(dir), ids }));
    for (const { project } of projects) finder.noteIfExcluded(project, exclude);
    const otherFolders = await readOtherFolders(this.#db);
    return projects
      .flatMap(({ project, ids }) =>
        (ids ?? []).map((id) => ({ id, entries: finder.entriesFor(project, exclude, otherFolders.get(id)) })),
      )
      .filter(({ entries }) => entries.length > 0);
  }

  /** Gives each folder its project. The disk is asked about `all` of them, or about those that this run wrote. */
  async settle({ projects: finder, exclude }: Privacy, all: boolean): Promise<void> {
    const stored = await this.#db.rows<StoredFolder>(
      `SELECT project_dir AS dir, project_root AS root, bool_or($all OR run_id = $runId) AS touched
       FROM _etl.sessions WHERE project_dir IS NOT NULL GROUP BY dir, root ORDER BY min(started_at), dir`,
      { all, runId: this.#runId },
    );
    for (const { dir, touched } of stored) if (touched) finder.lookAt(dir);
    const folders = stored.map((folder) => ({ ...folder, project: finder.projectIn(folder.dir) }));
    const rootOf = joinNamesakes(folders.map(({ project }) => project));
    await this.#saveRoots(folders.map(({ project, ...folder }) => ({ ...folder, found: rootOf(project) })));

    // A worktree's path names its project, so it is kept only while a session or an exclusion needs it.
    const inUse = new Set(stored.flatMap(({ dir }) => finder.worktrees.around(dir).map(([folder]) => folder)));
    const isKept = ([folder, checkout]: readonly [string, string]): boolean =>
      (!all && this.worktrees.get(folder) === checkout) ||
      inUse.has(folder) ||
      finder.entriesFor(finder.projectIn(folder), exclude).length > 0;
    const excluded = [...finder.excludedFolders].map((folder) => [folder, folder] as const);
    await this.#saveWorktrees(new Map([...excluded, ...finder.worktrees].filter(isKept)));
  }

  async #saveRoots(stored: readonly (StoredFolder & { readonly found: string })[]): Promise<void> {
    // Stores spell one Windows folder in several ways. The earliest session's spelling stands for all.
    const spellings = new Map<string, string>();
    const changed = new Map<string, string>();
    for (const { found, ...folder } of stored) {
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
