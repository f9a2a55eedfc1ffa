import { NotFoundError } from '../../pipeline/errors.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import type { TranscriptSession } from '../sessions/results.js';
import { resolveSessionId } from '../sessions/session-id.js';
import { LABEL_COLUMNS } from '../sessions/session-label.js';
import { archivePricesDate, COST_COLUMNS } from '../stats/cost.js';

export interface TranscriptStart {
  /** Anything that names a session, or an `entry_id`, which also says where to start. */
  readonly id: string;
  /** The first entry wanted: its `seq` or its `entry_id`. */
  readonly from?: number | string | undefined;
}

/** The entries of one session that a call asks for. None of their text has been read yet. */
export interface Selection {
  readonly session: TranscriptSession;
  /** What follows `FROM` in a query of them. It ends in a condition, so more can be added with `AND`. */
  readonly steps: string;
  readonly parameters: Parameters;
  /** The `seq` of the first entry that the limit keeps out. */
  readonly next: number | null;
}

/** Throws `NotFoundError` for an id that names nothing inside the filter. */
export async function selectEntries(
  db: Database,
  start: TranscriptStart,
  filter: Filter,
  limit: number,
): Promise<Selection> {
  const { session_id, seq } = await locate(db, start, filter);
  const session_no = await numberOf(db, session_id);
  const session = await describe(db, session_no);
  const { entry, parameters } = await filterSql(db, filter);
  const onward = `_etl.own_steps WHERE session_no = ${session_no} AND seq >= ${seq} AND ${entry}`;
  const [beyond] =
    limit < session.entry_count
      ? await db.rows<{ seq: number }>(`SELECT seq FROM ${onward} ORDER BY seq LIMIT 1 OFFSET ${limit}`, parameters)
      : [];
  return {
    session,
    steps: beyond ? `${onward} AND seq < ${beyond.seq}` : onward,
    parameters,
    next: beyond?.seq ?? null,
  };
}

export async function describeSession(db: Database, sessionId: string): Promise<TranscriptSession> {
  return describe(db, await numberOf(db, sessionId));
}

async function numberOf(db: Database, sessionId: string): Promise<number> {
  const select = 'SELECT session_no AS no FROM _etl.sessions WHERE session_id = $sessionId';
  return (await db.row<{ no: number }>(select, { sessionId })).no;
}

async function describe(db: Database, sessionNo: number): Promise<TranscriptSession> {
  const session = await db.row<TranscriptSession>(
    `SELECT ${LABEL_COLUMNS}, native_id, project_dir, ide, agent, agent_session_id, model, started_at, updated_at,
       entry_count, CASE WHEN hidden THEN twin_id END AS twin_id, cost.*, git_branch, forked_from, prompts_only
     FROM _etl.sessions, (SELECT ${COST_COLUMNS} FROM _etl.own_steps WHERE session_no = ${sessionNo}) cost
     WHERE session_no = ${sessionNo}`,
  );
  return { ...session, ...(await archivePricesDate(db, [session])) };
}

interface EntryAddress {
  readonly session_id: string;
  readonly seq: number;
}

export async function locate(db: Database, { id, from }: TranscriptStart, filter: Filter): Promise<EntryAddress> {
  const place = await resolveSessionId(db, id, filter).then(
    (session_id): EntryAddress => ({ session_id, seq: 0 }),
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

async function entryPlaces(db: Database, entryId: string, filter: Filter): Promise<EntryAddress[]> {
  const { session, parameters } = await filterSql(db, filter);
  return db.rows<EntryAddress>(
    `SELECT session_id, seq FROM _etl.own_steps JOIN _etl.sessions USING (session_no)
     WHERE entry_id = $entryId AND seq IS NOT NULL AND ${session}`,
    { ...parameters, entryId },
  );
}
