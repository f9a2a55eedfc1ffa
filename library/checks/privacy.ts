import { quote } from 'shlex';
import { hashOf } from '../../pipeline/hash.js';
import { inProjects, isListed } from '../../pipeline/projects/projects.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import { sessionProjects } from '../../query/health/contents.js';
import type { Published } from '../../sinks/duckdb/publish/published.js';
import { hasCurrentSchema } from '../../sinks/duckdb/schema/upgrade.js';
import { readExclusions } from '../../sinks/duckdb/write/exclusions.js';
import { asStored, privacyOf } from '../settings/privacy.js';
import type { Settings } from '../settings/settings.js';
import { describeUnmatched, type Fault, type Suggest, type UnmatchedEntry } from './fault.js';

export async function unmatchedEntries(
  { db, meta }: Published,
  settings: Settings,
  redactor: Redactor,
): Promise<UnmatchedEntry[]> {
  const sessions = await sessionProjects(db);
  const matched = new Set([...(await readExclusions(db)).matches.values()].flat());
  const matches = (entry: string): boolean => {
    const spellings = asStored([entry], redactor);
    return spellings.some((one) => matched.has(hashOf(one))) || sessions.some((one) => isListed(one, spellings));
  };
  // What an exclusion matches is known only once a run of this release has read the stores under it.
  const tried = hasCurrentSchema(meta) && meta.exclude_id === privacyOf(settings, redactor).excludeId;
  return (tried ? (['exclude', 'noRecall'] as const) : []).flatMap((key) =>
    settings[key].filter((entry) => !matches(entry)).map((entry) => ({ key, entry })),
  );
}

/** Where `exclude` and `noRecall` do less than their owner may think. */
export async function privacyFaults(
  published: Published,
  settings: Settings,
  redactor: Redactor,
  suggest: Suggest,
): Promise<Fault[]> {
  const { exclude, excludeId } = privacyOf(settings, redactor);
  const sessions = await sessionProjects(published.db);
  // `exclude` erases nothing, so what was archived before it took hold is still there.
  const stillHeld = (problem: string, selection: readonly string[]): Fault => ({
    code: 'excluded-but-archived',
    problem,
    remedy: `To erase what it holds, run: ${suggest(`forget ${selection.map(quote).join(' ')}`)}`,
  });
  const byProject = exclude.flatMap((project) => {
    const held = sessions.filter((session) => isListed(session, [project]));
    if (held.length === 0) return [];
    // `forget` minds letter case.
    const selectable = held.every((session) => inProjects(session, [project]));
    return stillHeld(
      `The project ${project} is excluded, but the archive holds ${held.length} of its sessions.`,
      selectable ? ['--project', project] : held.map(({ id }) => id),
    );
  });
  // Exclusions that an earlier list left say nothing about this one.
  const byTwin = (published.meta.exclude_id === excludeId ? sessions : [])
    .filter((session) => session.excluded && !isListed(session, exclude))
    .map(({ id }) => stillHeld(`The archive holds ${id}, the other half of an excluded session.`, [id]));
  const unmatched = (await unmatchedEntries(published, settings, redactor)).map((one) => ({
    code: 'unmatched-entry',
    problem: describeUnmatched(one),
    remedy: `If the project has history, check the spelling against: ${suggest('stats --by project')}`,
  }));
  return [...byProject, ...byTwin, ...unmatched];
}
