import { quote } from 'shlex';
import { hashOf } from '../../pipeline/hash.js';
import { type Project, selecting } from '../../pipeline/projects/projects.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import { hasExclusions, sessionProjects } from '../../query/health/contents.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Published } from '../../sinks/duckdb/publish/published.js';
import { hasCurrentSchema } from '../../sinks/duckdb/schema/upgrade.js';
import { readExclusions } from '../../sinks/duckdb/write/exclusions.js';
import { readOtherFolders } from '../../sinks/duckdb/write/other-folders.js';
import { readWorktrees } from '../../sinks/duckdb/write/projects.js';
import { asStored, type NamedPrivacy, namesProjects, privacyOf, projectFinder } from '../settings/privacy.js';
import type { Settings } from '../settings/settings.js';
import { describeUnmatched, type Fault, type Suggest, type UnmatchedEntry } from './fault.js';

const FOLDERS = 'SELECT DISTINCT project_dir FROM sessions';

export async function unmatchedEntries(
  { db, meta }: Published,
  settings: Settings,
  redactor: Redactor,
): Promise<UnmatchedEntry[]> {
  const sessions = await sessionProjects(db);
  const matched = new Set([...(await readExclusions(db)).matches.values()].flat());
  const [finder, otherFolders] = [projectFinder(settings, redactor), await readOtherFolders(db)];
  const matches = (entry: string): boolean => {
    const spellings = asStored([entry], redactor);
    if (spellings.some((one) => matched.has(hashOf(one)))) return true;
    return sessions.some((one) => finder.entriesFor(one, spellings, otherFolders.get(one.id)).length > 0);
  };
  // What an exclusion matches is known only once a run of this release has read the stores under it.
  const tried = hasCurrentSchema(meta) && meta.exclude_id === privacyOf(settings, redactor).excludeId;
  if (!tried) return [];
  const unmatched = {
    exclude: settings.exclude.filter((entry) => !matches(entry)),
    noRecall: settings.noRecall.filter((entry) => !matches(entry)),
    projectAliases: await idleAliases(db, sessions, settings, redactor),
  };
  return (['exclude', 'noRecall', 'projectAliases'] as const).flatMap((key) =>
    unmatched[key].map((entry) => ({ key, entry })),
  );
}

/** The archive cannot speak for an alias of an excluded project, whose sessions it lacks. */
async function idleAliases(
  db: Database,
  sessions: readonly Project[],
  settings: Settings,
  redactor: Redactor,
): Promise<string[]> {
  if (settings.projectAliases.size === 0) return [];
  const { projects: finder, exclude } = await storedPrivacy(db, settings, redactor);
  for (const dir of new Set(sessions.flatMap(({ dir }) => dir ?? []))) finder.projectIn(dir);
  return [...settings.projectAliases.keys()]
    .filter((key) => !finder.aliases.used.has(key))
    .filter((key) => finder.entriesFor(finder.projectIn(redactor.redact(key)), exclude).length === 0);
}

/** With a finder that knows the archive's worktrees. */
async function storedPrivacy(db: Database, settings: Settings, redactor: Redactor): Promise<NamedPrivacy> {
  const privacy = privacyOf(settings, redactor);
  for (const [folder, checkout] of await readWorktrees(db)) privacy.projects.remember(folder, checkout);
  return privacy;
}

/** Where `exclude`, `noRecall` and `projectAliases` do less than their owner may think. */
export async function privacyFaults(
  published: Published,
  settings: Settings,
  redactor: Redactor,
  suggest: Suggest,
): Promise<Fault[]> {
  if (!namesProjects(settings) && !(await hasExclusions(published.db))) return [];
  const { exclude, excludeId, projects: finder } = await storedPrivacy(published.db, settings, redactor);
  const stored = await sessionProjects(published.db);
  for (const session of stored) finder.noteIfExcluded(session, exclude);
  const otherFolders = await readOtherFolders(published.db);
  const sessions = stored.map((session) => {
    const names = session.dir === null ? [] : finder.projectIn(session.dir).names;
    return { ...session, entries: finder.entriesFor({ ...session, names }, exclude, otherFolders.get(session.id)) };
  });
  // `exclude` erases nothing, so what was archived before it took hold is still there.
  const stillHeld = (problem: string, selection: readonly string[]): Fault => ({
    code: 'excluded-but-archived',
    problem,
    remedy: `To erase what it holds, run: ${suggest(`forget ${selection.map(quote).join(' ')}`)}`,
  });
  const byProject = exclude.flatMap((project) => {
    const held = sessions.filter(({ entries }) => entries.includes(project));
    if (held.length === 0) return [];
    // `forget` minds letter case, and takes no session that only may be the project's.
    const selectable = held.every(selecting([project], stored));
    return stillHeld(
      `The project ${project} is excluded, but the archive holds ${held.length} of its sessions.`,
      selectable ? ['--project', project] : held.map(({ id }) => id),
    );
  });
  // Exclusions that an earlier list left say nothing about this one.
  const byTwin = (published.meta.exclude_id === excludeId ? sessions : [])
    .filter((session) => session.excluded && session.entries.length === 0)
    .map(({ id }) => stillHeld(`The archive holds ${id}, the other half of an excluded session.`, [id]));
  const unmatched = (await unmatchedEntries(published, settings, redactor)).map((one) => ({
    code: 'unmatched-entry',
    problem: describeUnmatched(one),
    remedy:
      one.key === 'projectAliases'
        ? `A key is a whole folder, and only its last segment can be *. For the folders, run: ${suggest(`sql ${quote(FOLDERS)}`)}`
        : `If the project has history, check the spelling against: ${suggest('stats --by project')}`,
  }));
  return [...byProject, ...byTwin, ...unmatched];
}
