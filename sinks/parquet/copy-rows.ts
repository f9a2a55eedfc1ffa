import { totalmem } from 'node:os';
import { messageOf } from '../../pipeline/errors.js';
import type { Database } from '../duckdb/engine.js';

// Each thread holds a row group, and DuckDB caps one by bytes only if it may reorder rows. On one thread it does not.
// The optimizer must not choose to hold the steps, and not the sessions, in the hash table of their join.
const SMALL_FOOTPRINT = `
  SET threads = 1;
  SET preserve_insertion_order = false;
  SET disabled_optimizers = 'join_order,build_side_probe_side'`;

/** DuckDB fills whatever it is given with cached blocks, which an export never reads again. */
const FIRST_LIMIT = 96 * 2 ** 20;

/** Runs a COPY in as little memory as it can, and returns how many rows it wrote. */
export async function copyRows(db: Database, copy: string): Promise<number> {
  for (let limit = FIRST_LIMIT; ; limit *= 2) {
    await db.script(`${SMALL_FOOTPRINT}; SET memory_limit = '${limit} bytes'`);
    try {
      // Not `db.run`, which would look for parameters in a path with a dollar sign.
      return (await db.connection.run(copy)).rowsChanged;
    } catch (error) {
      // It unpacks 2,048 rows at a time, whatever their size, and a field can have 1 MiB.
      if (!messageOf(error).startsWith('Out of Memory') || limit > totalmem()) throw error;
    }
  }
}
