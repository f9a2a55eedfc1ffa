import type { Database } from '../../../sinks/duckdb/engine.js';

/**
 * A row for each session, made by the first embedding. It counts only while `run_id` is that of its session, which
 * changes whenever the session does. `waiting` passages have no vector yet, and are not in the row.
 */
export const CREATE_PASSAGES = `
  CREATE TABLE IF NOT EXISTS _etl.passages (
    session_no INTEGER, run_id VARCHAR, version VARCHAR, model VARCHAR, waiting INTEGER, mean_length DOUBLE,
    places BLOB USING COMPRESSION uncompressed,
    keys BLOB USING COMPRESSION uncompressed,
    vectors BLOB USING COMPRESSION uncompressed
  )`;

/** A condition on sessions: not all their passages have a vector of `$model`, as `$version` cuts them. */
export const UNFINISHED = `session_no NOT IN (
  SELECT session_no FROM _etl.passages SEMI JOIN _etl.sessions USING (session_no, run_id)
  WHERE model = $model AND version = $version AND waiting = 0)`;

export async function hasPassages(db: Database): Promise<boolean> {
  const rows = await db.rows(`
    SELECT 1 FROM duckdb_tables()
    WHERE database_name = current_database() AND schema_name = '_etl' AND table_name = 'passages'`);
  return rows.length > 0;
}
