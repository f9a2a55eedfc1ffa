import { groupBy } from '../../pipeline/lists.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Borrower, type Filter, filterSql, parseFilter } from '../filter.js';

interface Linked extends Borrower {
  readonly parent: string | null;
  readonly shown: boolean;
}

/**
 * What else must be hidden with these projects: the titles of their forks, and whole sessions that would show their
 * work, which are sub-agents that outlived them and forks whose copy stands in for a part of them.
 */
export async function borrowersFrom(
  db: Database,
  withoutProjects: readonly string[],
): Promise<Required<Pick<Filter, 'withoutSessions' | 'withoutTitles'>>> {
  const withoutTitles = withoutProjects.length === 0 ? [] : await descendants(db, withoutProjects);
  if (withoutTitles.length === 0) return { withoutSessions: [], withoutTitles };
  const whole = await db.rows<{ session_id: string }>(`
    SELECT session_id FROM _etl.steps JOIN _etl.sessions USING (session_no)
    WHERE ${amongSessions(withoutTitles.map(({ session_no }) => session_no))} AND kind <> 'usage'
    GROUP BY session_id HAVING bool_or(inherited AND copy_of IS NULL) OR bool_and(subagent IS NOT NULL)`);
  return { withoutSessions: whole.map(({ session_id }) => session_id), withoutTitles };
}

async function descendants(db: Database, withoutProjects: readonly string[]): Promise<Borrower[]> {
  const { session, parameters } = await filterSql(db, { ...parseFilter(), withoutProjects });
  const sessions = await db.rows<Linked>(
    `SELECT session_id, session_no, CASE WHEN parent IS NOT NULL THEN opening END AS opening, parent, shown
     FROM (SELECT *, coalesce(facts ->> '$.partOf.value', forked_from) AS parent, ${session} AS shown FROM _etl.sessions)
     WHERE parent IS NOT NULL OR NOT shown`,
    parameters,
  );
  const children = groupBy(sessions, ({ parent }) => parent);
  const reached = new Set(sessions.filter(({ shown }) => !shown));
  for (const { session_id } of reached) for (const child of children.get(session_id) ?? []) reached.add(child);
  return [...reached].filter(({ shown }) => shown);
}

/** A result in which each of these sessions, however deep it lies, is called by its opening. */
export function withOwnTitles<Result>(result: Result, borrowers: readonly Borrower[] = []): Result {
  if (borrowers.length === 0) return result;
  const openings = new Map<unknown, string | null>(borrowers.map(({ session_id, opening }) => [session_id, opening]));
  const rename = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    if ('session_id' in value && 'title' in value && openings.has(value.session_id))
      value.title = openings.get(value.session_id);
    Object.values(value).forEach(rename);
  };
  rename(result);
  return result;
}
