import { ENTRY_WEIGHT, MAX_CAPPED_SIZE } from '../../../pipeline/memory.js';
import type { Entry, Session } from '../../../pipeline/model.js';
import { amongSessions } from '../among-sessions.js';
import type { Database } from '../engine.js';
import { entryOf, STORED_STEP_COLUMNS, type StoredStep } from './session-rows.js';

const GROUP_CHARACTERS = 4_000_000;
const GROUP_STEPS = 10_000;
const GROUP_SESSIONS = 200;

/** Whole sessions, hidden ones included, by their number. */
export async function readSessions(db: Database, sessionNos: readonly number[]): Promise<Map<number, Session>> {
  if (sessionNos.length === 0) return new Map();
  const wanted = amongSessions(sessionNos);
  const heads = await db.rows<{ session_no: number; session_id: string; facts: string }>(
    `SELECT session_no, session_id, facts FROM _etl.sessions WHERE ${wanted} ORDER BY session_no`,
  );
  const placed = new Map(heads.map((head) => [head.session_no, [] as { place: number; entry: Entry }[]]));
  await visitSteps(db, wanted, (step) =>
    placed.get(step.session_no)?.push({ place: step.place, entry: entryOf(step) }),
  );
  return new Map(
    heads.map(({ session_no, session_id: id, facts }) => {
      // Sorted here: DuckDB would copy all the text once more to do it.
      const entries = (placed.get(session_no) ?? []).sort((a, b) => a.place - b.place).map(({ entry }) => entry);
      return [session_no, { id, facts: JSON.parse(facts), entries }];
    }),
  );
}

/**
 * Calls `visit` with each step, in one object that is used again. An object for each row, as DuckDB's client makes it,
 * takes several times the time and the memory of the entry.
 */
async function visitSteps(db: Database, condition: string, visit: (step: StoredStep) => void): Promise<void> {
  const result = await db.connection.run(`SELECT ${STORED_STEP_COLUMNS} FROM _etl.steps WHERE ${condition}`);
  const names = result.columnNames();
  const step: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  for (let n = 0; n < result.chunkCount; n++) {
    const chunk = result.getChunk(n);
    const vectors = names.map((_, column) => chunk.getColumnVector(column));
    for (let row = 0, rows = chunk.rowCount; row < rows; row++) {
      for (let column = 0; column < names.length; column++) {
        const value = vectors[column]?.getItem(row);
        step[names[column] as string] = typeof value === 'bigint' ? Number(value) : value;
      }
      visit(step as unknown as StoredStep);
    }
  }
}

/** The sum of `weightOf` over these sessions. It reads no text. */
export async function weighSessions(db: Database, sessionNos: readonly number[]): Promise<number> {
  if (sessionNos.length === 0) return 0;
  const { weight } = await db.row<{ weight: number }>(`
    SELECT coalesce(sum(${ENTRY_WEIGHT} + least(revision_size, ${MAX_CAPPED_SIZE})), 0)::DOUBLE AS weight
    FROM _etl.steps WHERE ${amongSessions(sessionNos)}`);
  return weight;
}

/** Every session, or `only` those numbers, in groups that are small beside the process. */
export async function* allSessions(
  db: Database,
  only?: Pick<ReadonlySet<number>, 'has'>,
): AsyncIterable<Map<number, Session>> {
  const all = await db.rows<{ session_no: number; size: number; count: number }>(`
    SELECT session_no, coalesce(sum(revision_size), 0) AS size, count(place) AS count
    FROM _etl.sessions LEFT JOIN _etl.steps USING (session_no) GROUP BY session_no ORDER BY session_no`);
  const sizes = all.filter((row) => only?.has(row.session_no) ?? true);
  let group: number[] = [];
  let [characters, steps] = [0, 0];
  for (const [index, { session_no, size, count }] of sizes.entries()) {
    group.push(session_no);
    characters += size;
    steps += count;
    const hasRoom = characters < GROUP_CHARACTERS && steps < GROUP_STEPS && group.length < GROUP_SESSIONS;
    if (hasRoom && index < sizes.length - 1) continue;
    yield await readSessions(db, group);
    [group, characters, steps] = [[], 0, 0];
  }
}
