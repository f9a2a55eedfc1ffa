import type { Database } from '../engine.js';
import { copySteps } from './copy-steps.js';

/** Copies the live rows of one attached archive to another, which is empty. */
export async function copyDatabase(db: Database, from: string, to: string): Promise<void> {
  await db.script(`COPY FROM DATABASE ${from} TO ${to} (SCHEMA)`);
  const tables = await db.rows<{ name: string }>(
    `SELECT format('"{}"."{}"', replace(schema_name, '"', '""'), replace(table_name, '"', '""')) AS name
     FROM duckdb_tables() WHERE database_name = $from`,
    { from },
  );
  for (const { name } of tables) {
    if (name === '"_etl"."steps"') await copySteps(db, `SELECT *, rowid AS row FROM ${from}._etl.steps`, to);
    else await db.script(`INSERT INTO ${to}.${name} FROM ${from}.${name}`);
  }
}
