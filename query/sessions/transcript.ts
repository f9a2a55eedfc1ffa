import { NotFoundError } from '../../pipeline/errors.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import type { Transcript, TranscriptEntry, TranscriptSession } from './results.js';
import { resolveSessionId } from './session-id.js';
import { LABEL_COLUMNS } from './session-label.js';

export interface TranscriptStart {
  /** Anything that names a session, or an `entry_id`, which also says where to start. */
  readonly id: string;
  /** The first entry wanted: its `seq` or its `entry_id`. */
  readonly from?: number | string | undefined;
}

/** Selects a `TranscriptEntry` from the steps. */
export const ENTRY_COLUMNS = `
  entry_id, seq, turn, occurred_at, logged_ms IS NOT NULL AS time_is_exact, kind, text, output, summary,
  status, exit_code, tool, path, diff, lines_added, lines_removed, subagent, generated, truncated,
  suppliers = '' AS removed_at_source`;

/** One page of a session. Throws `NotFoundError` for an id that names nothing inside the filter. */
export async function readTranscript(
  db: Database,
  start: TranscriptStart,
  filter: Filter,
  limit: number,
): Promise<Transcript> {
  const place = await locate(db, start, filter);
  const { entry, parameters } = await filterSql(db, filter, '_etl.sessions');
  const wanted = `session_no = (SELECT session_no FROM _etl.sessions WHERE session_id = $id) AND seq >= $seq AND ${entry}`;
  const values = { ...parameters, id: place.session_id, seq: place.seq, limit };
  // The page's end is found first, so that the text of later entries is never read.
  const [beyond] = await db.rows<{ seq: number }>(
    `SELECT seq FROM _etl.own_steps WHERE ${wanted} ORDER BY seq LIMIT 1 OFFSET $limit`,
    values,
  );
  const entries = await db.rows<TranscriptEntry>(
    `SELECT ${ENTRY_COLUMNS} FROM _etl.own_steps WHERE ${wanted} AND seq < $end ORDER BY seq`,
    { ...values, end: beyond?.seq ?? 2 ** 31 - 1 },
  );
  return { session: await describeSession(db, place.session_id), entries, next: beyond?.seq ?? null };
}

export function describeSession(db: Database, sessionId: string): Promise<TranscriptSession> {
  return db.row<TranscriptSession>(
    `SELECT ${LABEL_COLUMNS}, native_id, project_dir, ide, agent, agent_session_id, model, started_at, updated_at,
       entry_count, CASE WHEN hidden THEN twin_id END AS twin_id
     FROM _etl.sessions WHERE session_id = $sessionId`,
    { sessionId },
  );
}

interface Place {
  readonly session_id: string;
  readonly seq: number;
}

async function locate(db: Database, { id, from }: TranscriptStart, filter: Filter): Promise<Place> {
  const place = await resolveSessionId(db, id, filter).then(
    (session_id): Place => ({ session_id, seq: 0 }),
    async (error: unknown) => {
      const [entry] = error instanceof NotFoundError ? await entryPlaces(db, id, filter) : [];
      if (!entry) throw error;
      return entry;
    },
  );
  if (typeof from !== 'string') return { ...place, seq: from ?? place.seq };
  const entry = (await entryPlaces(db, from, filter)).find(({ session_id }) => session_id === place.session_id);
  if (!entry) throw new NotFoundError(`The session ${place.session_id} has no entry "${from}".`);
  return entry;
}

async function entryPlaces(db: Database, entryId: string, filter: Filter): Promise<Place[]> {
  const { session, parameters } = await filterSql(db, filter, '_etl.sessions');
  return db.rows<Place>(
    `SELECT session_id, seq FROM _etl.own_steps JOIN _etl.sessions USING (session_no)
     WHERE entry_id = $entryId AND seq IS NOT NULL AND ${session}`,
    { ...parameters, entryId },
  );
}
