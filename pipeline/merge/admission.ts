import type { Session } from '../model.js';
import type { ProjectFinder } from '../projects/project-finder.js';
import { isNamelessWorktree } from '../projects/worktree-paths.js';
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
  | {
      readonly verdict: 'refuse';
      readonly reason: Refusal;
      /** The session and its other half. */
      readonly ids: string[];
      /** Those of `exclude` that it matches. */
      readonly entries: string[];
      /** It only worked in an excluded project, or only may be of one. */
      readonly inDoubt?: true;
    };

/** Whether a session may enter the archive, given those that are kept out already. */
export function admissionOf(
  { session: { id, facts, entries: steps }, isArchived, projectUnread }: Candidate,
  { exclude, projects }: Privacy,
  keptOut: ReadonlyMap<string, Exclusion>,
): Admission {
  const project = projects.projectOf(facts);
  projects.noteIfExcluded(project, exclude);
  const entries = projects.entriesFor(project, exclude, facts.otherFolders?.value);
  const ids = facts.twin ? [id, facts.twin.value] : [id];
  const reason = refusalOf(ids, keptOut) ?? (entries.length > 0 ? 'excluded' : undefined);
  if (reason) {
    const inDoubt = entries.length > 0 && projects.entriesFor({ ...project, names: [] }, entries).length === 0;
    return { verdict: 'refuse', reason, ids, entries, ...(inDoubt && { inDoubt }) };
  }
  const mayWait = !isArchived && exclude.length > 0;
  if (mayWait && project.root !== null && isNamelessWorktree(project.root)) return { verdict: 'hold', waits: true };
  if (project.name !== null) return { verdict: 'admit' };
  if (keptOut.get(id) === 'unsure') return { verdict: 'hold', waits: false };
  // A prompt history that names no project may tell of any. A change of the list reads it again.
  if (exclude.length > 0 && steps.some(({ standIn }) => standIn)) return { verdict: 'hold', waits: false };
  return projectUnread && mayWait ? { verdict: 'hold', waits: true } : { verdict: 'admit' };
}
