import { parse } from 'node:path';
import { Database, sqlString } from '../../sinks/duckdb/engine.js';

const idle: Database[] = [];

/** Lends a file on an instance that is kept: starting DuckDB takes longer than most queries of a test. */
export async function attached<Result>(
  path: string,
  work: (db: Database) => Promise<Result>,
  mode: 'READ_ONLY' | 'READ_WRITE' = 'READ_ONLY',
): Promise<Result> {
  const db = idle.pop() ?? (await Database.open(':memory:'));
  // The name that opening the file would give it.
  const name = `"${parse(path).name.replaceAll('"', '""')}"`;
  try {
    await db.script(`ATTACH ${sqlString(path)} AS ${name} (${mode}); USE ${name}`);
    return await work(db);
  } finally {
    await db.script(`USE memory; DETACH DATABASE IF EXISTS ${name}`);
    idle.push(db);
  }
}
