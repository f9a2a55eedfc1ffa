import type { Database } from '../duckdb/engine.js';
import { withEnoughMemory } from '../duckdb/memory-limits.js';

// Each thread holds a row group, and DuckDB caps one by bytes only if it may reorder rows. On one thread it does not.
// The optimizer must not choose to hold the steps, and not the sessions, in the hash table of their join.
const SMALL_FOOTPRINT = `
  SET threads = 1;
  SET preserve_insertion_order = false;
  SET disabled_optimizers = 'join_order,build_side_probe_side'`;

/** Runs a COPY in as little memory as it can, and returns how many rows it wrote. */
export function copyRows(db: Database, copy: string): Promise<number> {
  return withEnoughMemory(async (limit) => {
    await db.script(`${SMALL_FOOTPRINT}; SET memory_limit = '${limit}'`);
    // Not `db.run`, which would look for parameters in a path with a dollar sign.
    return (await db.connection.run(copy)).rowsChanged;
  });
}
