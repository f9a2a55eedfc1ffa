import { hashOf } from '../../pipeline/hash.js';
import type { Privacy } from '../../pipeline/merge/admission.js';
import { Links } from '../../pipeline/paths/links.js';
import { PrivateList } from '../../pipeline/projects/private-list.js';
import { ProjectFinder } from '../../pipeline/projects/project-finder.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import { WORKTREE_SUFFIXES } from '../../sources/registry.js';
import type { Settings } from './settings.js';

/** The ids let a run see that the config file has changed. */
export interface NamedPrivacy extends Privacy {
  readonly excludeId: string;
  readonly aliasesId: string;
}

export function projectFinder({ projectAliases }: Settings, redactor?: Redactor): ProjectFinder {
  return new ProjectFinder(WORKTREE_SUFFIXES, projectAliases, redactor?.redact);
}

/** Projects are matched after redaction, so one whose name a pattern hides must be listed under that name too. */
export function asStored(projects: readonly string[], redactor: Redactor): string[] {
  return [...new Set(projects.flatMap((project) => [project, redactor.redact(project)]))].sort();
}

/** `noRecall`, with the other paths that stored sessions can have for its projects: through links, and before a move. */
export function hiddenProjects({ noRecall, projectAliases }: Settings, redactor: Redactor): string[] {
  const links = new Links();
  const entries = noRecall.flatMap((entry) => links.spellingsOf(entry));
  const [list, finder] = [new PrivateList(entries), new ProjectFinder(WORKTREE_SUFFIXES, projectAliases)];
  const moved = [...projectAliases.keys()].filter((key) => list.covers(finder.projectIn(key)));
  return asStored([...entries, ...moved.map((key) => key.replace(/[\\/]\*[\\/]?$/, ''))], redactor);
}

export function privacyOf(settings: Settings, redactor: Redactor): NamedPrivacy {
  const exclude = asStored(settings.exclude, redactor);
  return {
    exclude,
    excludeId: exclude.map((project) => hashOf(project)).join(' '),
    projects: projectFinder(settings, redactor),
    aliasesId: [...settings.projectAliases].map((alias) => hashOf(...alias)).join(' '),
  };
}

/** Whether `exclude`, `noRecall` or `projectAliases` has an entry. */
export function namesProjects({ exclude, noRecall, projectAliases }: Settings): boolean {
  return exclude.length + noRecall.length + projectAliases.size > 0;
}
