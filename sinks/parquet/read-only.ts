import { UserError } from '../../pipeline/errors.js';
import type { Database } from '../duckdb/engine.js';

/** A keyword has no other spelling, so SQL without these words holds no such statement, not even under EXPLAIN. */
const WRITING_KEYWORD = /(?<![a-z_])(copy|export|attach)(?![a-z_])/i;

/** DuckDB lets SQL write any file that it may read, which here is every file of the export. */
export async function refuseFileWrites(db: Database, sql: string): Promise<void> {
  const keyword = WRITING_KEYWORD.exec(sql)?.[0];
  if (keyword === undefined) return;
  // The word is mostly in a string. DuckDB serialises only SELECTs, so its own parser tells. A syntax error runs nothing.
  const { failure } = await db.row<{ failure: string | null }>(
    "SELECT json_serialize_sql($sql::VARCHAR) ->> 'error_type' AS failure",
    { sql },
  );
  if (failure === null || failure === 'parser') return;
  throw new UserError(`Queries only read. With --parquet, SQL that has the word "${keyword}" must be a plain SELECT.`);
}
