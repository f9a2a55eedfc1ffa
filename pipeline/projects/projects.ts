import type { Facts } from '../model.js';
import { below, isAbsolute, isOnWindows, lastSegment, slashed } from '../paths/logged-paths.js';
import { readWorktreePath } from './worktree-paths.js';

export interface Project {
  /** Where the session ran. */
  readonly dir: string | null;
  /** The folder that stands for the project: a worktree's main checkout, an alias's new path, or else `dir`. */
  readonly root: string | null;
  /** The last segment of `root`, or the name that the store gave in place of a folder. */
  readonly name: string | null;
  /**
   * What a worktree's checkout may be called, where that is all that is known of it. The rows of an archive do not
   * have this, so for them the path of `dir` decides.
   */
  readonly names?: readonly string[];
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

/** Most disks ignore letter case, so the lists that keep a project private do too. */
export function folded(text: string): string {
  return text.normalize().toLowerCase();
}

/** Like `inProjects`, for the lists that keep a project private. They also cover a worktree that only may be listed. */
export function isListed({ dir, root, name, names }: Project, list: readonly string[]): boolean {
  if (list.length === 0) return false;
  const project = { dir: dir && folded(dir), root: root && folded(root), name: name && folded(name) };
  const entries = list.map(folded);
  if (inProjects(project, entries)) return true;
  const worktree = dir === null ? undefined : readWorktreePath(dir);
  if (!worktree) return false;

  const inner = worktree.inner.map(folded);
  const subfolders = worktree.slashes ? [...inner.map((_, start) => inner.slice(start)), []] : [inner];
  const checkouts = [project.root ?? [], worktree.names.length > 0 ? [] : folded(worktree.checkout)].flat();
  const isIn = (checkout: string, subfolder: readonly string[]): boolean =>
    inProjects({ dir: [checkout, ...subfolder].join('/'), root: checkout, name: null }, entries);
  // A checkout that is known only by name may be any folder of that name in an entry's path.
  const placesOf = (repo: string): string[] =>
    entries.flatMap((entry) => {
      const segments = slashed(entry).split('/');
      return segments.flatMap((segment, depth) => (segment === repo ? segments.slice(0, depth + 1).join('/') : []));
    });
  const guesses = (names ?? worktree.names).map(folded).flatMap(placesOf);
  return [...checkouts, ...guesses].some((checkout) => subfolders.some((subfolder) => isIn(checkout, subfolder)));
}

/** The projects that a list does not cover. A worktree that is known only by name goes with any project of that name. */
export function unlisted<P extends Project>(projects: readonly P[], list: readonly string[]): P[] {
  const listed = new Set(projects.filter((project) => isListed(project, list)));
  const names = new Set([...listed].flatMap(({ name }) => (name === null ? [] : folded(name))));
  const mayBeListed = ({ dir }: P): boolean =>
    names.size > 0 && dir !== null && (readWorktreePath(dir)?.names ?? []).some((name) => names.has(folded(name)));
  return projects.filter((project) => !listed.has(project) && !mayBeListed(project));
}
