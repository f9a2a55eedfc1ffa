import type { Database } from '../../sinks/duckdb/engine.js';
import { FITS_ID } from '../../sinks/duckdb/id-match.js';
import type { Corpus } from '../index/corpus.js';

/** A plain word is never taken for an id, though an id may start with one. */
const MAY_BE_ID = /[\d:-]|^[a-f]{8}$/;
/** A shorter piece of an id is as likely a number that was looked for. */
const SHORTEST_PIECE = 6;

/** The session of the corpus whose id the query is, or the only one whose id starts or ends so. */
export async function findNamedSession(
  db: Database,
  loading: Promise<Corpus>,
  text: string,
): Promise<number | undefined> {
  const id = text.trim();
  if (/\s/.test(id) || !MAY_BE_ID.test(id)) return undefined;
  const rows = await db.rows<{ session_no: number; is_whole: boolean }>(
    `SELECT session_no, $id IN (session_id, native_id) AS is_whole FROM _etl.shown_sessions WHERE ${FITS_ID}`,
    { id },
  );
  if (rows.length === 0) return undefined;
  const isWhole = new Map(rows.map(({ session_no, is_whole }) => [session_no, is_whole]));
  const { sessionNos } = await loading;
  const fitting = sessionNos.filter((sessionNo) => isWhole.has(sessionNo));
  const whole = fitting.filter((sessionNo) => isWhole.get(sessionNo));
  const [only, other] = whole.length > 0 || id.length < SHORTEST_PIECE ? whole : fitting;
  return only === undefined || other !== undefined ? undefined : sessionNos.indexOf(only);
}
