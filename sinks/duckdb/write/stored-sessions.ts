import { ENTRY_WEIGHT, MAX_CAPPED_SIZE } from '../../../pipeline/memory.js';
import type { Entry, Session } from '../../../pipeline/model.js';
import type { Database } from '../engine.js';
import { entryOf, STORED_STEP_COLUMNS, type StoredStep } from './session-rows.js';

const GROUP_CHARACTERS = 4_000_000;
const GROUP_SESSIONS = 200;

/** Whole sessions, hidden ones included, by their number. */
export async function readSessions(db: Database, sessionNos: readonly number[]): Promise<Map<number, Session>> {
  if (sessionNos.length === 0) return new Map();
  // DuckDB skips row groups for a list of constants, but not for a list that is a parameter.
  const wanted = `session_no IN (${sessionNos.join()})`;
  const heads = await db.rows<{ session_no: number; session_id: string; facts: string }>(
    `SELECT session_no, session_id, facts FROM _etl.sessions WHERE ${wanted} ORDER BY session_no`,
  );
  const sessions = new Map(
    heads.map((head) => [
      head.session_no,
      { id: head.session_id, facts: JSON.parse(head.facts), entries: [] as Entry[] },
    ]),
  );
  const steps = await db.rows<StoredStep>(`SELECT ${STORED_STEP_COLUMNS} FROM _etl.steps WHERE ${wanted}`);
  // Sorted here: DuckDB would copy all the text once more to do it.
  for (const step of steps.sort((a, b) => a.place - b.place))
    sessions.get(step.session_no)?.entries.push(entryOf(step));
  return sessions;
}

/** The sum of `weightOf` over these sessions. It reads no text. */
export async function weighSessions(db: Database, sessionNos: readonly number[]): Promise<number> {
  if (sessionNos.length === 0) return 0;
  const { weight } = await db.row<{ weight: number }>(`
    SELECT coalesce(sum(${ENTRY_WEIGHT} + least(revision_size, ${MAX_CAPPED_SIZE})), 0)::DOUBLE AS weight
    FROM _etl.steps WHERE session_no IN (${sessionNos.join()})`);
  return weight;
}

/** Every session, or `only` those numbers, in groups that are small beside the process. */
export async function* allSessions(
  db: Database,
  only?: Pick<ReadonlySet<number>, 'has'>,
): AsyncIterable<Map<number, Session>> {
  const all = await db.rows<{ session_no: number; size: number }>(`
    SELECT session_no, coalesce(sum(revision_size), 0) AS size
    FROM _etl.sessions LEFT JOIN _etl.steps USING (session_no) GROUP BY session_no ORDER BY session_no`);
  const sizes = all.filter((row) => only?.has(row.session_no) ?? true);
  let group: number[] = [];
  let characters = 0;
  for (const [index, { session_no, size }] of sizes.entries()) {
    group.push(session_no);
    characters += size;
    if (characters < GROUP_CHARACTERS && group.length < GROUP_SESSIONS && index < sizes.length - 1) continue;
    yield await readSessions(db, group);
    [group, characters] = [[], 0];
  }
}
