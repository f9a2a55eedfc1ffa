import type { Facts } from '../../../pipeline/model.js';
import type { Database } from '../engine.js';

/** For each session that has any, the folders beside its project's that it worked in. */
export async function readOtherFolders(db: Database): Promise<Map<string, readonly string[]>> {
  const rows = await db.rows<{ id: string; facts: string }>(
    `SELECT session_id AS id, facts FROM _etl.sessions WHERE contains(facts, '"otherFolders":')`,
  );
  return new Map(rows.map(({ id, facts }) => [id, (JSON.parse(facts) as Facts).otherFolders?.value ?? []]));
}
