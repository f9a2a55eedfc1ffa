import type { Session } from '../model.js';
import type { ProjectFinder } from '../projects/project-finder.js';
import { type Exclusion, type Refusal, refusalOf } from './exclusions.js';

/** What decides whether a session may be archived. */
export interface Privacy {
  /** Projects that are never archived. */
  readonly exclude: readonly string[];
  readonly projects: ProjectFinder;
}

export interface Candidate {
  readonly session: Session;
  readonly isArchived: boolean;
  /** A file that may name its project could not be read whole. */
  readonly projectUnread: boolean;
}

export type Admission =
  | { readonly verdict: 'admit' }
  /** It may be of an excluded project. If it `waits`, the next run reads its unit again. */
  | { readonly verdict: 'hold'; readonly waits: boolean }
  /** `ids` are the session and its other half. `entries` are those of `exclude` that it matches. */
  | { readonly verdict: 'refuse'; readonly reason: Refusal; readonly ids: string[]; readonly entries: string[] };

/** Whether a session may enter the archive, given those that are kept out already. */
export function admissionOf(
  { session: { id, facts, entries: steps }, isArchived, projectUnread }: Candidate,
  { exclude, projects }: Privacy,
  keptOut: ReadonlyMap<string, Exclusion>,
): Admission {
  const project = projects.projectOf(facts);
  projects.noteIfExcluded(project, exclude);
  const entries = projects.entriesFor(project, exclude);
  const ids = facts.twin ? [id, facts.twin.value] : [id];
  const reason = refusalOf(ids, keptOut) ?? (entries.length > 0 ? 'excluded' : undefined);
  if (reason) return { verdict: 'refuse', reason, ids, entries };
  if (project.name !== null) return { verdict: 'admit' };
  if (keptOut.get(id) === 'unsure') return { verdict: 'hold', waits: false };
  // A prompt history that names no project may tell of any. A change of the list reads it again.
  if (exclude.length > 0 && steps.some(({ standIn }) => standIn)) return { verdict: 'hold', waits: false };
  return projectUnread && !isArchived && exclude.length > 0 ? { verdict: 'hold', waits: true } : { verdict: 'admit' };
}
