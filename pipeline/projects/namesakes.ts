import { groupBy } from '../lists.js';
import { FolderTable } from '../paths/folder-table.js';
import { folderKey, homeOf, isOnWindows, lastSegment } from '../paths/logged-paths.js';
import type { FoundProject } from './project-finder.js';

/** A project's root, under its own path or the one that it had before an alias. */
interface Namesake {
  readonly folder: string;
  readonly root: string;
  readonly standsIn: boolean;
}

/**
 * Gives the root for each of an archive's projects. A worktree whose path tells only a name joins the one project of
 * that name, leaving aside those in other people's homes.
 */
export function joinNamesakes(projects: readonly FoundProject[]): (project: FoundProject) => string {
  const known = new FolderTable<Namesake>();
  for (const { checkout, root, names } of projects) {
    for (const folder of [checkout, root]) known.set(folder, { folder, root, standsIn: names.length > 0 });
  }
  const byName = groupBy(
    [...known].map(([, namesake]) => namesake),
    ({ folder }) => lastSegment(folder).toLowerCase(),
  );

  const findRoots = (name: string, home: string | undefined, standsIn: boolean): string[] => {
    const found = (byName.get(name.toLowerCase()) ?? []).filter(
      ({ folder, ...namesake }) =>
        namesake.standsIn === standsIn &&
        (isOnWindows(folder) || lastSegment(folder) === name) &&
        (home === undefined || folderKey(homeOf(folder) ?? home) === folderKey(home)),
    );
    // `shop/shop` is a part of `shop`, and no second project.
    const roots = new FolderTable(found.map(({ root }) => [root, root]));
    return [...roots].flatMap(([root]) => (roots.around(root).length === 1 ? root : [])).sort();
  };
  // Some tools give each worktree a stand-in of its own, so thousands can ask for one name.
  const answers = new Map<string, string[]>();
  const rootsCalled = (name: string, { checkout }: FoundProject, standsIn: boolean): string[] => {
    const question = JSON.stringify([name, homeOf(checkout), standsIn]);
    const roots = answers.get(question) ?? findRoots(name, homeOf(checkout), standsIn);
    answers.set(question, roots);
    return roots;
  };
  const join = (project: FoundProject): string => {
    const [only, second] = project.names.map((name) => rootsCalled(name, project, false)).find(isAny) ?? [];
    if (only !== undefined) return second === undefined ? only : project.root;
    // With no checkout in sight, the worktrees of one name are still one project.
    const standIns = project.names.map((name) => rootsCalled(name, project, true)).findLast(isAny);
    return standIns?.[0] ?? project.root;
  };

  const joined = new Map<string, string>();
  return (project) => {
    if (project.names.length === 0) return project.root;
    const root = joined.get(project.root) ?? join(project);
    joined.set(project.root, root);
    return root;
  };
}

function isAny(roots: readonly string[]): boolean {
  return roots.length > 0;
}
