import { UserError } from '../../pipeline/errors.js';
import type { Database } from '../duckdb/engine.js';

/** These functions ignore locked settings, and a log file that is not allowed fails in a way that ends the process. */
const WRITING_FUNCTIONS = 'enable_logging|enable_profiling';
/** A keyword has no other spelling, so SQL without these words holds no such statement, not even under EXPLAIN. */
const WRITING_WORD = new RegExp(`(?<![a-z_])(copy|export|attach|${WRITING_FUNCTIONS})(?![a-z_])`, 'i');
const WRITING_CALL = new RegExp(`"function_name":"(${WRITING_FUNCTIONS})"`, 'i');
/** `query()` runs the SQL in a string, so inside it the words count even in a string. */
const NESTED_CALL = new RegExp(`"function_name":"query".*(${WRITING_FUNCTIONS})`, 'i');

/** DuckDB lets SQL write any file that it may read, which here is every file of the export. */
export async function refuseFileWrites(db: Database, sql: string): Promise<void> {
  const word = WRITING_WORD.exec(sql)?.[0];
  if (word === undefined) return;
  // The word is mostly in a string. DuckDB serialises only SELECTs, so its own parser tells. A syntax error runs nothing.
  const { parsed } = await db.row<{ parsed: string }>('SELECT json_serialize_sql($sql::VARCHAR) AS parsed', { sql });
  const { error_type: failure }: { error_type?: string } = JSON.parse(parsed);
  if (failure === 'parser' || (!failure && !WRITING_CALL.test(parsed) && !NESTED_CALL.test(parsed))) return;
  throw new UserError(
    `Queries only read. With --parquet, the word "${word}" may only be text or a name in a plain SELECT.`,
  );
}
