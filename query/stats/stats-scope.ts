import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { TITLE } from '../sessions/session-label.js';
import { COMMAND_OUTCOME } from '../sessions/session-steps.js';
import { BEST_COST } from './cost.js';
import { localClock, PERIODS } from './local-time.js';

/** The public views, of an archive or of a folder of exports. */
export interface StatsSource {
  readonly db: Database;
  /** The name of the one archive. Null over exports, whose views have an `archive` column. */
  readonly archive: string | null;
  /** Finds the day of the list prices behind the estimates. */
  readonly pricesDate: () => Promise<string | null>;
}

/** What a filter lets through. */
export interface Scope extends Pick<StatsSource, 'pricesDate'> {
  /** The name of the one archive. Null over exports. */
  readonly archive: string | null;
  /** The time zone of the column `local_time`. */
  readonly zone: string;
  /** SQL for `occurred_at` in that zone. */
  readonly localTime: string;
  /**
   * Runs a query over `facts`, which has a row for each entry and each model call. `all_facts` also has the other
   * steps of the same sessions, which are not `selected`.
   */
  rows<Row>(select: string, parameters?: Parameters): Promise<Row[]>;
}

/** Narrows a filter to the steps of one group, for each grouping that is given. Null is the group with no name. */
export type GroupKeys = Readonly<Partial<Record<(typeof KEYED)[number], string | null>>>;

const KEYED = ['project', 'model', 'branch', 'month', 'week', 'day'] as const;

/** Sessions, and those that logged model calls but no entry: they are not in `sessions`, yet their cost is real. */
function sessionsSql(archive: string): string {
  return `(
    SELECT session_id, source, project, project_dir, project_root, model, ${TITLE} AS title, git_branch,
      ${archive} AS archive, true AS listed
    FROM sessions
    UNION ALL
    SELECT DISTINCT session_id, source, project, NULL, NULL, NULL, NULL, NULL, ${archive}, false
    FROM usage ANTI JOIN sessions USING (session_id)
  )`;
}

/** Defines `owners`, the sessions that meet a condition, and `steps`. The column `owner` joins them. */
function stepsInViews(session: string): string {
  return `
    owners AS (SELECT session_id AS owner, * FROM ${sessionsSql('archive')} WHERE ${session}),
    steps AS NOT MATERIALIZED (
      SELECT session_id AS owner, occurred_at, kind, status, outcome, text, path, lines_added, lines_removed, error,
        subagent, git_branch AS step_branch,
        coalesce(outcome = 'failed', false) AS failed
      FROM entries
      UNION ALL BY NAME
      SELECT session_id AS owner, occurred_at, 'usage' AS kind, model AS called_model, summed_calls,
        subagent, git_branch AS step_branch, cache_write_1h_tokens,
        input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, estimated_cost_usd
      FROM usage
    )`;
}

/** The same for an archive. It takes one scan and one join on a number, where the views take three of each, on text. */
function stepsInTables(session: string): string {
  const ifListed = ['project_dir', 'project_root', 'model', 'git_branch'].map(
    (name) => `if(listed, ${name}, NULL) AS ${name}`,
  );
  return `
    owners AS (FROM (
      SELECT session_no AS owner, session_id, source, project, entry_count > 0 AS listed, ${ifListed.join(', ')},
        if(listed, ${TITLE}, NULL) AS title, $archive_name::VARCHAR AS archive
      FROM _etl.sessions WHERE NOT hidden) WHERE ${session}),
    steps AS NOT MATERIALIZED (
      SELECT session_no AS owner, occurred_at, kind, status, ${COMMAND_OUTCOME}, text, path, lines_added, lines_removed, error,
        subagent, branch AS step_branch, kind = 'command' AND outcome = 'failed' AS failed,
        if(kind = 'usage', model, NULL) AS called_model, nullif(summed_calls, 0) AS summed_calls, cache_write_1h_tokens,
        input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, ${BEST_COST} AS estimated_cost_usd
      FROM _etl.own_steps
    )`;
}

export async function scopeOf(
  { db, archive, pricesDate }: StatsSource,
  filter: Filter,
  keys: GroupKeys = {},
): Promise<Scope> {
  const { session, entry, parameters } = await filterSql(db, filter, sessionsSql('NULL'));
  const { zone, localTime } = await localClock(db, filter.zone);
  const keyed = KEYED.filter((name) => keys[name] !== undefined);
  const selected = [
    entry,
    ...keyed.map((name) => `${PERIODS[name] ?? name} IS NOT DISTINCT FROM $${name}_key::VARCHAR`),
  ].join(' AND ');
  const keyValues = Object.fromEntries(keyed.map((name) => [`${name}_key`, keys[name] ?? null]));
  const facts = `
    WITH ${archive === null ? stepsInViews(session) : stepsInTables(session)},
    placed AS NOT MATERIALIZED (
      SELECT * REPLACE (coalesce(called_model, model) AS model), coalesce(step_branch, git_branch) AS branch,
        ${localTime} AS local_time
      FROM steps JOIN owners USING (owner)
    ),
    all_facts AS NOT MATERIALIZED (SELECT *, ${selected} AS selected FROM placed),
    facts AS NOT MATERIALIZED (FROM all_facts WHERE selected)`;
  return {
    archive,
    zone,
    localTime,
    pricesDate,
    rows: (select, more) =>
      db.rows(`${facts} ${select}`, { ...parameters, ...keyValues, archive_name: archive, ...more }),
  };
}
