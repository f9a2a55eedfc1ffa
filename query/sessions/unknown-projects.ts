import { distance } from 'fastest-levenshtein';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import { unlisted } from '../../pipeline/projects/private-list.js';
import { PROJECT_COLUMNS, type Project, selecting } from '../../pipeline/projects/projects.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { filterSelector } from '../filter.js';

export interface UnknownProject {
  readonly selector: string;
  /** The name that it may be a misspelling of. */
  readonly near: string | undefined;
}

const MOST_EDITS = 2;

/** The values of `--project` that no session belongs to. Projects that an agent must not see count as absent. */
export async function unknownProjects(
  db: Database,
  typed: readonly string[],
  withoutProjects: readonly string[] = [],
): Promise<UnknownProject[]> {
  const all = await db.rows<Project>(`SELECT DISTINCT ${PROJECT_COLUMNS} FROM sessions ORDER BY name`);
  const known = unlisted(all, withoutProjects);
  const names = known.flatMap(({ name }) => name ?? []);
  return typed
    .map(filterSelector)
    .filter((selector) => !known.some(selecting([selector], known)))
    .map((selector) => {
      const edits = (name: string): number => distance(name.toLowerCase(), lastSegment(selector).toLowerCase());
      const [near] = names.filter((name) => edits(name) <= MOST_EDITS).sort((a, b) => edits(a) - edits(b));
      return { selector, near };
    });
}
