import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import type { ListedSession, ListResult } from './results.js';
import { LABEL_COLUMNS } from './session-label.js';

/** Sessions with an entry that passes the filter, latest first. The counts are those of the whole session. */
export async function listSessions(db: Database, filter: Filter, limit: number): Promise<ListResult> {
  const { session, entry, parameters } = await filterSql(db, filter, '_etl.shown_sessions');
  const withEntry = `session_no IN (SELECT session_no FROM _etl.own_steps WHERE seq IS NOT NULL AND ${entry})`;
  const found = await db.rows<ListedSession>(
    `WITH latest AS (
       SELECT session_no, ${LABEL_COLUMNS}, project_dir, started_at, updated_at, entry_count AS entries
       FROM _etl.shown_sessions
       WHERE ${session} AND ${entry === 'true' ? entry : withEntry}
       ORDER BY updated_at DESC, session_id LIMIT $limit)
     SELECT latest.* EXCLUDE (session_no),
       count(*) FILTER (kind = 'prompt') AS prompts,
       count(*) FILTER (kind = 'command') AS commands,
       count(DISTINCT path) FILTER (kind = 'edit') AS files_changed,
       round(sum(cost_usd), 6) AS cost_usd
     FROM latest JOIN _etl.own_steps USING (session_no)
     GROUP BY ALL ORDER BY updated_at DESC, session_id`,
    { ...parameters, limit: limit + 1 },
  );
  return { sessions: found.slice(0, limit), more: found.length > limit };
}
