import type { Facts } from '../model.js';
import { below, isAbsolute, isOnWindows, lastSegment } from '../paths/logged-paths.js';

export interface Project {
  /** Where the session ran. */
  readonly dir: string | null;
  /** The folder that stands for the project: a worktree's main checkout, an alias's new path, or else `dir`. */
  readonly root: string | null;
  /** The last segment of `root`, or the name that the store gave in place of a folder. */
  readonly name: string | null;
}

/** Selects a `Project` from a table or view of sessions. */
export const PROJECT_COLUMNS = 'project_dir AS dir, project_root AS root, project AS name';

/** The project as the store tells it. A `ProjectFinder` also knows of worktrees and aliases. */
export function projectOf(facts: Facts): Project {
  const dir = facts.projectDir?.value ?? null;
  return { dir, root: dir, name: dir === null ? (facts.projectName?.value ?? null) : lastSegment(dir) };
}

/**
 * A selector is a project's name, or an absolute folder, which covers its subfolders.
 * A worktree's own name or folder, or an alias's old path, selects the sessions that ran there.
 */
export function inProjects({ dir, root, name }: Project, selectors: readonly string[]): boolean {
  return selectors.some((selector) => {
    // Some chats tell only their project's name; the folder's own name is the best evidence there is.
    if (dir === null) return name === (isAbsolute(selector) ? lastSegment(selector) : selector);
    return [dir, root ?? dir].some((folder) => {
      if (isAbsolute(selector)) return below(selector, folder) !== null;
      const own = lastSegment(folder);
      return isOnWindows(folder) ? own.toLowerCase() === selector.toLowerCase() : own === selector;
    });
  });
}

/** Like `inProjects`, for the lists that keep a project private. Most disks ignore letter case, so these do too. */
export function isListed({ dir, root, name }: Project, list: readonly string[]): boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  return inProjects({ dir: dir && fold(dir), root: root && fold(root), name: name && fold(name) }, list.map(fold));
}
