import { hashOf } from '../../pipeline/hash.js';
import { inProjects, PROJECT_COLUMNS, type Project } from '../../pipeline/projects.js';
import { sqlString } from '../duckdb/engine.js';
import type { Published } from '../duckdb/publish/published.js';
import { NO_MONTH, type Table } from './layout.js';
import type { Selection } from './manifest.js';
import { storedView } from './views.js';

/** The part of an archive that goes into one file of each table. */
export interface Month {
  readonly month: string;
  readonly state: string;
  readonly sessionNos: readonly number[];
}

export interface VisibleSession extends Project {
  readonly no: number;
  readonly month: string;
  /** Changes with any row of the session. */
  readonly state: string;
}

/** What `--no-content` keeps. A column that is added later stays empty until it is listed here. */
const WITHOUT_CONTENT = new Set(
  `session_id source native_id project ide agent agent_session_id model started_at updated_at
  entry_id seq turn occurred_at time_is_exact kind status exit_code tool subagent generated truncated removed_at_source
  lines_added lines_removed input_tokens output_tokens cache_read_tokens cache_write_tokens cost_usd`.split(/\s+/),
);

/** Also those with model calls and no entry, which the view `sessions` leaves out. */
export function visibleSessions({ db }: Published): Promise<VisibleSession[]> {
  return db.rows<VisibleSession>(`
    SELECT session_no AS no, ${PROJECT_COLUMNS}, session_id || ' ' || run_id AS state,
      coalesce(strftime(timezone('UTC', started_at), '%Y-%m'), '${NO_MONTH}') AS month
    FROM _etl.sessions WHERE NOT hidden ORDER BY month, session_id`);
}

/** There is always a month, so that every table has a file. */
export function monthsOf({ meta }: Published, sessions: readonly VisibleSession[], selection: Selection): Month[] {
  const byMonth = new Map<string, VisibleSession[]>();
  for (const session of sessions) {
    if (selection.projects.length > 0 && !inProjects(session, selection.projects)) continue;
    const members = byMonth.get(session.month) ?? [];
    byMonth.set(session.month, members);
    members.push(session);
  }
  if (byMonth.size === 0) byMonth.set(NO_MONTH, []);
  const shape = `${meta.format_version} ${meta.views_version} ${selection.content}`;
  return [...byMonth].map(([month, members]) => ({
    month,
    state: hashOf(shape, members.map(({ state }) => state).join('\n')),
    sessionNos: members.map(({ no }) => no),
  }));
}

/** Writes one table of a month to `file`. */
export function copySql(table: Table, { sessionNos }: Month, content: boolean, file: string): string {
  const { columns, from } = storedView(table);
  const values = columns.map(([name, , expression = name]) =>
    // The CASE gives a NULL of the column's own type, so that all files of a table have one schema.
    content || WITHOUT_CONTENT.has(name)
      ? `${expression} AS ${name}`
      : `CASE WHEN false THEN ${expression} END AS ${name}`,
  );
  return `
    COPY (SELECT ${values.join(', ')} FROM ${from} AND session_no IN (${sessionNos.join() || 'NULL'}))
    TO ${sqlString(file)} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 20480, ROW_GROUP_SIZE_BYTES '8MB')`;
}
