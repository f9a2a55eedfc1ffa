import { hashOf } from '../../pipeline/hash.js';
import { groupBy } from '../../pipeline/lists.js';
import { amongSessions } from '../duckdb/among-sessions.js';
import { sqlString } from '../duckdb/engine.js';
import type { Meta } from '../duckdb/schema/meta.js';
import { NO_MONTH, type Table } from './layout.js';
import type { SelectedSession } from './selection.js';
import { storedView } from './views.js';

/** The part of an archive that goes into one file of each table. */
export interface Month {
  readonly month: string;
  readonly state: string;
  readonly sessions: readonly SelectedSession[];
}

/** What `--no-content` keeps. A column that is added later stays empty until it is listed here. */
const WITHOUT_CONTENT = new Set(
  `session_id source native_id project ide agent agent_session_id model started_at updated_at forked_from
  entry_id seq turn occurred_at time_is_exact kind status exit_code tool subagent generated truncated removed_at_source
  lines_added lines_removed input_tokens output_tokens cache_read_tokens cache_write_tokens cost_usd
  estimated_cost_usd prompts_only outcome by_person cache_write_1h_tokens summed_calls`.split(/\s+/),
);

// The archive numbers only the entries of a chat that its agent's session lacks. Standing in, a chat has them all.
const WHOLE_CHATS = `
  SELECT steps.* REPLACE (
      (row_number() OVER so_far - 1)::INTEGER AS seq,
      (count(*) FILTER (kind = 'prompt') OVER so_far)::INTEGER AS turn,
      CASE WHEN logged_ms IS NOT NULL THEN occurred_at
        ELSE started_at + to_milliseconds(row_number() OVER so_far - 1) END AS occurred_at),
    session_id, source, project
  FROM _etl.steps JOIN _etl.sessions USING (session_no)`;

/** There is always a month, so that every table has a file. */
export function monthsOf(meta: Meta, sessions: readonly SelectedSession[], content: boolean): Month[] {
  const byMonth: Map<string, SelectedSession[]> = groupBy(sessions, ({ month }) => month);
  if (byMonth.size === 0) byMonth.set(NO_MONTH, []);
  const shape = `${meta.format_version} ${meta.views_version} ${content}`;
  return [...byMonth].map(([month, members]) => ({
    month,
    state: hashOf(shape, members.map(({ state, standsIn }) => `${state} ${standsIn}`).join('\n')),
    sessions: members,
  }));
}

/** Writes one table of a month to `file`. */
export function copySql(table: Table, { sessions }: Month, content: boolean, file: string): string {
  const { columns, from } = storedView(table);
  const values = columns.map(([name, , expression = name]) =>
    // The CASE gives a NULL of the column's own type, so that all files of a table have one schema.
    content || WITHOUT_CONTENT.has(name)
      ? `${expression} AS ${name}`
      : `CASE WHEN false THEN ${expression} END AS ${name}`,
  );
  // The view's own columns and condition, over these sessions in place of all that the archive shows.
  const rows = from.replace(/^_etl\.\w+/, `(${table === 'sessions' ? sessionRows(sessions) : stepRows(sessions)})`);
  return `
    COPY (SELECT ${values.join(', ')} FROM ${rows})
    TO ${sqlString(file)} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 20480, ROW_GROUP_SIZE_BYTES '8MB')`;
}

function sessionRows(sessions: readonly SelectedSession[]): string {
  return `FROM _etl.sessions WHERE entry_count > 0 AND ${among(sessions)}`;
}

function stepRows(sessions: readonly SelectedSession[]): string {
  const chats = sessions.filter(({ standsIn }) => standsIn);
  const shown = `FROM _etl.shown_steps WHERE ${among(sessions.filter(({ standsIn }) => !standsIn))}`;
  if (chats.length === 0) return shown;
  return `${shown} UNION ALL BY NAME ${WHOLE_CHATS} WHERE ${among(chats)}
    WINDOW so_far AS (PARTITION BY session_no ORDER BY place)`;
}

function among(sessions: readonly SelectedSession[]): string {
  return amongSessions(sessions.map(({ no }) => no));
}
