import type { Facts } from './model.js';
import { below, isAbsolute, lastSegment } from './paths.js';

export interface Project {
  readonly dir: string | null;
  readonly name: string | null;
}

export function projectOf(facts: Facts): Project {
  const dir = facts.projectDir?.value ?? null;
  return { dir, name: dir === null ? (facts.projectName?.value ?? null) : lastSegment(dir) };
}

/** A selector is a project's name, or an absolute folder, which covers its subfolders. */
export function inProjects(project: Project, selectors: readonly string[]): boolean {
  return selectors.some((selector) => {
    if (!isAbsolute(selector)) return project.name === selector;
    // Some chats tell only their project's name; the folder's own name is the best evidence there is.
    return project.dir === null ? project.name === lastSegment(selector) : below(selector, project.dir) !== null;
  });
}
