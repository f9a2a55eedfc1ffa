import type { Facts } from '../model.js';
import { FolderTable } from '../paths/folder-table.js';
import { Links } from '../paths/links.js';
import { below, homeOf, isAbsolute, isOnWindows, lastSegment, slashed } from '../paths/logged-paths.js';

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
      return isAbsolute(selector) ? below(selector, folder) !== null : isCalled(folder, selector);
    });
  });
}

/**
 * Like `inProjects`, with all that belongs to a project: a name covers the subfolders of the `known` projects that
 * have it, and a folder is the same through a link.
 */
export function selecting(selectors: readonly string[], known: readonly Project[]): (project: Project) => boolean {
  const links = new Links();
  const names = selectors.filter((selector) => !isAbsolute(selector));
  const named = known
    .flatMap(({ root }) => root ?? [])
    .filter((folder) => names.some((name) => isCalled(folder, name)) && !isHome(folder));
  const given = selectors.filter(isAbsolute).flatMap((folder) => links.spellingsOf(folder));
  const folders = new FolderTable([...named, ...given].map((folder) => [folder, true]));
  const spellingsOf = (folder: string): string[] => (given.length > 0 ? links.spellingsOf(folder) : [folder]);
  return (project) =>
    inProjects(project, selectors) ||
    foldersOfProject(project)
      .flatMap(spellingsOf)
      .some((folder) => folders.around(folder).length > 0);
}

/**
 * A folder and those that hold it, the outermost first. A home folder counts only as itself, since a project that has
 * its owner's name is not all that they own.
 */
export function foldersOnPath(folder: string): { path: string; name: string }[] {
  const text = slashed(folder).replace(/(?<=.)\/$/, '');
  const home = homeOf(text)?.length ?? 0;
  return [...text.matchAll(/[^/]+/g)]
    .map(({ 0: name, index }) => ({ path: text.slice(0, index + name.length), name }))
    .filter(({ path }) => path.length > home || path === text);
}

export function isCalled(folder: string, name: string): boolean {
  const own = lastSegment(folder);
  return isOnWindows(folder) ? own.toLowerCase() === name.toLowerCase() : own === name;
}

function isHome(folder: string): boolean {
  const home = homeOf(folder);
  return home !== undefined && below(home, folder) === '';
}

function foldersOfProject({ dir, root }: Project): string[] {
  return [...new Set([dir ?? [], root ?? []].flat())];
}
