import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import type { SearchHit } from '../search-result.js';
import type { SessionLabel } from './results.js';
import { LABEL_COLUMNS } from './session-label.js';
import { IS_ANSWER, IS_REQUEST, stepsOf } from './session-steps.js';

/** One turn, in short. */
export interface Exchange {
  /** Of its first entry. */
  readonly seq: number;
  readonly occurred_at: string | null;
  /** The start of the prompt, unless the tool wrote it in the course of the session. */
  readonly asked: string | null;
  /** The start of the last thing that the assistant said. */
  readonly answer: string | null;
  /** The files that it changed. */
  readonly files: readonly string[];
}

export interface Outline extends SessionLabel {
  readonly updated_at: string | null;
  /** Only some turns, in order: the first, the last, the last with an answer, and those that were asked for. */
  readonly exchanges: readonly Exchange[];
}

type Hit = Pick<SearchHit, 'session_id' | 'matches'>;

const CHARACTERS = 1200;
const EDITING_TURNS = 10;
const IS_OUTLINED = `(kind = 'prompt' OR ${IS_ANSWER} OR ${IS_MADE_EDIT})`;

/** The sessions of these hits with the turns that matched, or else the latest sessions with their last edits. */
export async function outlineSessions(
  db: Database,
  filter: Filter,
  limit: number,
  hits?: readonly Hit[],
): Promise<Outline[]> {
  const { session, parameters } = await filterSql(db, filter);
  const sessions = await db.rows<Omit<Outline, 'exchanges'> & { session_no: number }>(
    `SELECT session_no, ${LABEL_COLUMNS}, updated_at FROM _etl.shown_sessions
     WHERE ${session} AND ${hits ? 'list_contains($ids, session_id)' : 'true'}
     ORDER BY updated_at DESC, session_id LIMIT $limit`,
    { ...parameters, ids: hits?.map(({ session_id }) => session_id), limit },
  );
  if (sessions.length === 0) return [];
  const places = sessions.flatMap(({ session_no, session_id }) =>
    (hits?.find((hit) => hit.session_id === session_id)?.matches ?? []).map(({ seq }) => `${session_no} ${seq}`),
  );
  const wanted = hits
    ? "list(turn) FILTER (list_contains($places, concat(session_no, ' ', seq)))"
    : `list_sort(list(DISTINCT turn) FILTER (${IS_MADE_EDIT}))[-${EDITING_TURNS}:]`;
  const chosen = await db.rows<{ session_no: number; turns: number[] }>(
    `SELECT session_no, list_distinct(list_concat(${wanted},
       [min(turn) FILTER (${IS_OUTLINED}), max(turn) FILTER (${IS_OUTLINED}), coalesce(max(turn) FILTER (${IS_ANSWER}), 0)])) AS turns
     FROM _etl.own_steps WHERE ${amongSessions(sessions.map(({ session_no }) => session_no))} GROUP BY session_no`,
    { places },
  );
  const exchanges = await readExchanges(db, chosen);
  return sessions.map(({ session_no, ...label }) => ({
    ...label,
    exchanges: exchanges.flatMap(({ session_no: owner, ...exchange }) => (owner === session_no ? exchange : [])),
  }));
}

async function readExchanges(
  db: Database,
  chosen: readonly { readonly session_no: number; readonly turns: readonly number[] }[],
): Promise<(Exchange & { session_no: number })[]> {
  if (chosen.length === 0) return [];
  const scans = chosen.map(({ session_no, turns }) => `FROM ${stepsOf([session_no], `turn IN (${turns.join()})`)}`);
  const rows = await db.rows<Exchange & { session_no: number }>(
    `SELECT session_no, min(seq) AS seq, arg_min(occurred_at, seq) AS occurred_at,
       arg_min(said, seq) FILTER (kind = 'prompt') AS asked, arg_max(said, seq) FILTER (${IS_ANSWER}) AS answer,
       coalesce(list(path ORDER BY seq) FILTER (kind = 'edit' AND path <> ''), []) AS files
     FROM (SELECT *, CASE WHEN NOT generated OR ${IS_REQUEST} THEN nullif(left(text, ${CHARACTERS}), '') END AS said
       FROM (${scans.join(' UNION ALL ')}) WHERE ${IS_OUTLINED})
     GROUP BY session_no, turn ORDER BY min(seq)`,
  );
  return rows.map((row) => ({ ...row, files: [...new Set(row.files)] }));
}
