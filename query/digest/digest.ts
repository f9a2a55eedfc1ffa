import { groupBy } from '../../pipeline/lists.js';
import { lastWorkingDay } from '../../pipeline/time-range.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Filter } from '../filter.js';
import { listSessions } from '../sessions/list.js';
import type { SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS } from '../sessions/session-label.js';
import { archivePricesDate, COST_COLUMNS } from '../stats/cost.js';
import type { Cost } from '../stats/results.js';
import { digestSteps, type GroupName, groupKey } from './digest-steps.js';
import { readCommits, readPullRequests } from './published.js';
import type { DigestGroup, DigestResult, DigestSession } from './results.js';
import { readFailing, readFiles, readStints } from './work.js';

type Part = GroupName & Omit<DigestSession, 'source' | 'title'>;

const NO_COST: Cost = { cost_usd: null, estimated_cost_usd: null, estimated_calls: 0, unpriced_calls: 0 };

/**
 * What was done, by project and branch. With neither a period nor a branch, it starts at the last working day, which
 * the fixed dates of the demo never reach.
 */
export async function readDigest(db: Database, given: Filter, isDemo: boolean): Promise<DigestResult> {
  const isOpen = given.from === null && given.to === null && given.branches.length === 0;
  const filter = { ...given, kinds: [], from: isOpen && !isDemo ? lastWorkingDay().from : given.from };
  const groups = latestFirst(await readGroups(db, filter));
  const [last] = groups.length > 0 ? [] : (await listSessions(db, { ...filter, from: null, to: null }, 1)).sessions;
  const iso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());
  return {
    from: iso(filter.from),
    to: iso(filter.to),
    groups,
    last_active_at: last?.updated_at ?? null,
    ...(await archivePricesDate(db, groups)),
  };
}

async function readGroups(db: Database, filter: Filter): Promise<DigestGroup[]> {
  const scope = await digestSteps(db, filter);
  const anyBranch = await digestSteps(db, { ...filter, branches: [] });
  const isWanted = ({ branch }: GroupName): boolean =>
    filter.branches.length === 0 || filter.branches.includes(branch ?? '');
  const [stints, files] = [await readStints(db, scope), await readFiles(db, scope)];
  // The checks are judged here while DuckDB reads the rest.
  const [failing, commits, requests, costs] = await Promise.all([
    readFailing(db, stints, files),
    readCommits(db, anyBranch).then((all) => all.filter(isWanted)),
    readPullRequests(db, anyBranch).then((all) => all.filter(isWanted)),
    db.rowsApart<GroupName & Cost>(
      `SELECT project, branch, ${COST_COLUMNS} FROM ${scope.steps} WHERE kind = 'usage' GROUP BY ALL`,
      scope.parameters,
    ),
  ]);
  const visits = [...commits, ...requests].map((made) => ({
    ...made,
    started_at: made.occurred_at,
    updated_at: made.occurred_at,
    asked: null,
  }));
  const parts: Part[] = [...stints, ...visits];
  const sessionsOf = await sessionNamer(db, parts);
  const [commitsIn, requestsIn, costsIn, filesIn] = [
    byGroup(commits),
    byGroup(requests),
    byGroup(costs),
    byGroup(files),
  ];
  const groups: DigestGroup[] = [];
  for (const [key, own] of groupBy(parts, groupKey)) {
    groups.push({
      project: own[0].project,
      branch: own[0].branch,
      sessions: sessionsOf(own),
      commits: commitsIn(key).map(unnamed),
      pull_requests: requestsIn(key).map(unnamed),
      files: filesIn(key).map(({ path, lines_added, lines_removed }) => ({ path, lines_added, lines_removed })),
      failing: failing.get(key) ?? [],
      ...(costsIn(key)[0] ?? NO_COST),
    });
  }
  return groups;
}

function byGroup<Row extends GroupName>(rows: readonly Row[]): (key: string) => Row[] {
  const groups = groupBy(rows, groupKey);
  return (key) => groups.get(key) ?? [];
}

function unnamed<Row extends GroupName>({ project, branch, ...row }: Row): Omit<Row, keyof GroupName> {
  return row;
}

/** Gives a function that makes one session of its parts in a group. */
async function sessionNamer(db: Database, parts: readonly Part[]): Promise<(own: readonly Part[]) => DigestSession[]> {
  const ids = [...new Set(parts.map(({ session_id }) => session_id))];
  const select = `SELECT ${LABEL_COLUMNS} FROM _etl.sessions WHERE session_id IN (SELECT unnest($ids))`;
  const rows = ids.length === 0 ? [] : await db.rows<SessionLabel>(select, { ids });
  const labels = new Map(rows.map((label) => [label.session_id, label]));
  return (own) =>
    [...groupBy(own, ({ session_id }) => session_id)]
      .map(([id, same]) => {
        const times = same.flatMap(({ started_at, updated_at }) => [started_at ?? [], updated_at ?? []].flat()).sort();
        return {
          ...(labels.get(id) as SessionLabel),
          started_at: times[0] ?? null,
          updated_at: times.at(-1) ?? null,
          asked: same[0].asked,
        };
      })
      .sort(
        (a, b) => (a.started_at ?? '').localeCompare(b.started_at ?? '') || a.session_id.localeCompare(b.session_id),
      );
}

function latestFirst(groups: readonly DigestGroup[]): DigestGroup[] {
  const ends = groups.map((group) => ({
    group,
    end:
      group.sessions
        .map(({ updated_at }) => updated_at ?? '')
        .sort()
        .at(-1) ?? '',
  }));
  ends.sort((a, b) => b.end.localeCompare(a.end) || groupKey(a.group).localeCompare(groupKey(b.group)));
  return [...groupBy(ends, ({ group }) => group.project).values()].flat().map(({ group }) => group);
}
