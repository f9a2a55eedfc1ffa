import { IS_MADE_EDIT, IS_RUN } from '../../pipeline/outcome.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { archivePricesDate, BEST_COST, COST_COLUMNS, sumOf } from '../stats/cost.js';
import type { Cost } from '../stats/results.js';
import type { ListedSession, ListOrder, ListResult } from './results.js';
import { LABEL_COLUMNS } from './session-label.js';

const SORT_VALUES: Readonly<Record<ListOrder, string>> = {
  updated: 'updated_at',
  started: 'started_at',
  cost: `(SELECT ${sumOf(BEST_COST)} FROM _etl.own_steps WHERE own_steps.session_no = shown_sessions.session_no)`,
  size: 'entry_count',
};

type Figures = Cost & Pick<ListedSession, 'prompts' | 'commands' | 'files_changed'>;

/** `SORT_VALUES`, of a session that is listed. */
const LISTED_VALUES: Readonly<Record<ListOrder, (session: ListedSession) => string | number | null>> = {
  updated: ({ updated_at }) => updated_at,
  started: ({ started_at }) => started_at,
  cost: ({ estimated_cost_usd }) => estimated_cost_usd,
  size: ({ entries }) => entries,
};

/** The first sessions of several lists, in the order that each has. */
export function joinLists(lists: readonly ListResult[], limit: number, order: ListOrder): ListResult {
  const descending = <Value extends string | number>(a: Value | null, b: Value | null): number =>
    a === b ? 0 : a === null ? 1 : b === null || a > b ? -1 : 1;
  const all = lists.flatMap(({ sessions }) => sessions);
  all.sort(
    (a, b) =>
      descending(LISTED_VALUES[order](a), LISTED_VALUES[order](b)) ||
      descending(a.updated_at, b.updated_at) ||
      descending(b.session_id, a.session_id),
  );
  const more = all.length > limit || lists.some((list) => list.more);
  return Object.assign({}, ...lists, { sessions: all.slice(0, limit), more });
}

/** Sessions with an entry that passes the filter, latest or largest first. The figures are those of the whole session. */
export async function listSessions(
  db: Database,
  filter: Filter,
  limit: number,
  order: ListOrder = 'updated',
): Promise<ListResult> {
  const { session, entry, parameters } = await filterSql(db, filter);
  const withEntry = `session_no IN (SELECT session_no FROM _etl.own_steps WHERE seq IS NOT NULL AND ${entry})`;
  const chosen = await db.rows<Omit<ListedSession, keyof Figures> & { session_no: number }>(
    `SELECT session_no, ${LABEL_COLUMNS}, project_dir, started_at, updated_at, entry_count AS entries, prompts_only
     FROM _etl.shown_sessions WHERE ${session} AND ${entry === 'true' ? entry : withEntry}
     ORDER BY ${SORT_VALUES[order]} DESC NULLS LAST, updated_at DESC, session_id LIMIT ${limit + 1}`,
    parameters,
  );
  const figures = await figuresOf(
    db,
    chosen.map(({ session_no }) => session_no),
  );
  const found = chosen.flatMap(({ session_no, ...label }) => {
    const own = figures.get(session_no);
    return own ? { ...label, ...own } : [];
  });
  const sessions = found.slice(0, limit);
  return { sessions, more: found.length > limit, ...(await archivePricesDate(db, sessions)) };
}

async function figuresOf(db: Database, sessionNos: readonly number[]): Promise<Map<number, Figures>> {
  const rows = await db.rows<Figures & { session_no: number }>(
    `SELECT session_no, count(*) FILTER (kind = 'prompt') AS prompts, count(*) FILTER (${IS_RUN}) AS commands,
       count(DISTINCT path) FILTER (${IS_MADE_EDIT}) AS files_changed, ${COST_COLUMNS}
     FROM _etl.own_steps WHERE ${amongSessions(sessionNos)} GROUP BY session_no`,
  );
  return new Map(rows.map(({ session_no, ...figures }) => [session_no, figures]));
}
