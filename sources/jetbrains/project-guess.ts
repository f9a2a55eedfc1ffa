import type { Update } from '../../pipeline/model.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';

/** A task log names no project. This finds the recent one that holds most of the files that the log names. */
export class ProjectGuess {
  readonly #paths = new Set<string>();

  see(updates: readonly Update[]): void {
    for (const { items } of updates) for (const { path } of items) if (path && isAbsolute(path)) this.#paths.add(path);
  }

  among(projects: readonly string[]): string | null {
    // Of two projects, one inside the other, a file belongs to the inner.
    const innerFirst = projects.toSorted((a, b) => b.length - a.length);
    const files = new Map<string, number>();
    for (const path of this.#paths) {
      const project = innerFirst.find((folder) => below(folder, path) !== null);
      if (project) files.set(project, (files.get(project) ?? 0) + 1);
    }
    return [...files].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
  }
}
