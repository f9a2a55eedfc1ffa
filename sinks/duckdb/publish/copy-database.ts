import { type Database, ROW_GROUP_BYTES, ROW_GROUP_SIZE } from '../engine.js';

/** Copies the live rows of one attached archive to another, which is empty. */
export async function copyDatabase(db: Database, from: string, to: string): Promise<void> {
  await db.script(`COPY FROM DATABASE ${from} TO ${to} (SCHEMA)`);
  const tables = await db.rows<{ name: string }>(
    `SELECT format('"{}"."{}"', replace(schema_name, '"', '""'), replace(table_name, '"', '""')) AS name
     FROM duckdb_tables() WHERE database_name = $from`,
    { from },
  );
  for (const { name } of tables) {
    const copy = `INSERT INTO ${to}.${name} FROM ${from}.${name}`;
    let start = 0;
    for (const end of name === '"_etl"."steps"' ? await rowGroupEnds(db, from) : []) {
      await db.script(`${copy} WHERE rowid BETWEEN ${start} AND ${end}; CHECKPOINT ${to}`);
      start = end + 1;
    }
    await db.script(`${copy} WHERE rowid >= ${start}`);
  }
}

/** The steps after which a row group must end, so that none holds much more than `ROW_GROUP_BYTES`. */
async function rowGroupEnds(db: Database, from: string): Promise<number[]> {
  // The size from before the cap and the diff is an upper bound, and spares reading the text.
  const large = await db.rows<{ row: number; size: number }>(`
    SELECT rowid AS row, revision_size AS size FROM ${from}._etl.steps
    WHERE revision_size > ${ROW_GROUP_BYTES / ROW_GROUP_SIZE} ORDER BY rowid`);
  const ends: number[] = [];
  let [first, bytes] = [0, 0];
  for (const { row, size } of large) {
    if (row - first >= ROW_GROUP_SIZE) [first, bytes] = [row, 0];
    bytes += size;
    if (bytes < ROW_GROUP_BYTES) continue;
    ends.push(row);
    [first, bytes] = [row, 0];
  }
  return ends;
}
