import type { Database } from '../../sinks/duckdb/engine.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import { withEnoughMemory } from '../../sinks/duckdb/memory-limits.js';

/** What is wrong inside an archive that still opens. */
export interface Damage {
  /** The private tables that cannot be read to their end. */
  readonly tables: readonly string[];
  /** The numbers of the sessions that can be read whole. */
  readonly whole: readonly number[];
  /** The ids of the others. Null if the list of sessions is itself damaged, so that none can be saved. */
  readonly lost: readonly string[] | null;
}

/** Reads every value of every table, and DuckDB checks each block's checksum on the way. Null if all is well. */
export function findDamage(db: Database): Promise<Damage | null> {
  const attempt = (limit: string): Promise<Damage | null> => db.within(limit, () => readAll(db));
  // Reading needs half of what writing does, and the viewer has its own archive open beside this.
  return attempt('48MB').catch((error) =>
    isDuckDbError(error, 'out-of-memory') ? withEnoughMemory(attempt) : Promise.reject(error),
  );
}

async function readAll(db: Database): Promise<Damage | null> {
  const tables: string[] = [];
  const all = "SELECT table_name AS name FROM duckdb_tables() WHERE schema_name = '_etl' ORDER BY name";
  for (const { name } of await db.rows<{ name: string }>(all)) {
    if (!(await canRead(db, `_etl."${name}"`))) tables.push(name);
  }
  if (tables.length === 0) return null;
  // All else in a session's row is derived from its facts.
  if (!(await canRead(db, '(SELECT session_no, session_id, facts FROM _etl.sessions)'))) {
    return { tables, whole: [], lost: null };
  }
  const whole: number[] = [];
  const lost: string[] = [];
  const sessions = 'SELECT session_no AS no, session_id AS id FROM _etl.sessions ORDER BY no';
  for (const { no, id } of await db.rows<{ no: number; id: string }>(sessions)) {
    if (!tables.includes('steps') || (await canRead(db, `_etl.steps WHERE session_no = ${no}`))) whole.push(no);
    else lost.push(id);
  }
  return { tables, whole, lost };
}

async function canRead(db: Database, rows: string): Promise<boolean> {
  try {
    // A count or a minimum could be answered from statistics. A hash needs the value.
    await db.script(`SELECT bit_xor(hash(COLUMNS(*))) FROM ${rows}`);
    return true;
  } catch (error) {
    if (isDuckDbError(error, 'bad-file')) return false;
    throw error;
  }
}
