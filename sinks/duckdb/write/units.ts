import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../pipeline/lists.js';
import type { Problem } from '../../../pipeline/model.js';
import type { UnitOutcome, UnitRecord } from '../../../pipeline/ports.js';
import type { Database } from '../engine.js';
import { RowAppender } from './row-appender.js';
import type { Cell } from './row-chunk.js';

export async function readUnits(db: Database): Promise<UnitRecord[]> {
  // One JSON text crosses from DuckDB several times faster than thousands of small values.
  const { units } = await db.row<{ units: string | null }>(`
    SELECT to_json(list({
      id: unit_id, source: source, path: path, name: name, fingerprint: fingerprint, sessionIds: session_ids::JSON
    })) AS units FROM _etl.units`);
  return JSON.parse(units ?? '[]');
}

/** The sessions that were forgotten or excluded. */
export async function readBarredIds(db: Database): Promise<string[]> {
  return (await db.rows<{ session_id: string }>('SELECT session_id FROM _etl.barred')).map((row) => row.session_id);
}

export async function deleteUnits(db: Database, ids: readonly string[]): Promise<void> {
  for (const table of ids.length > 0 ? ['units', 'problems', 'unknown_kinds'] : []) {
    await db.run(`DELETE FROM _etl.${table} WHERE unit_id IN (SELECT unnest($ids))`, { ids });
  }
}

/** Stores what these readings found, in place of what earlier ones did. Returns whether anything differed. */
export async function saveUnits(db: Database, outcomes: readonly UnitOutcome[]): Promise<boolean> {
  if (outcomes.length === 0) return false;
  const records = new Map((await readUnits(db)).map((record) => [record.id, record]));
  const problems = groupBy(await db.rows<Problem & { unit_id: string }>('FROM _etl.problems'), (row) => row.unit_id);
  const changed = outcomes.filter(
    (outcome) =>
      !isDeepStrictEqual(outcome.record, records.get(outcome.record.id)) ||
      !isDeepStrictEqual(
        outcome.problems,
        problems.get(outcome.record.id)?.map(({ unit_id: _, ...problem }) => problem) ?? [],
      ),
  );
  if (changed.length === 0) return false;

  const ids = changed.map(({ record }) => record.id).filter((id) => records.has(id));
  await deleteUnits(db, ids);
  const insert = (table: string, rowsOf: (outcome: UnitOutcome) => Cell[][]): Promise<void> =>
    RowAppender.insert(db, table, changed.flatMap(rowsOf));
  await insert('units', ({ record: { id, source, path, name, fingerprint, sessionIds } }) => [
    [id, source, path, name, fingerprint, JSON.stringify(sessionIds)],
  ]);
  await insert('problems', ({ record, problems }) =>
    problems.map(({ path, line, code, detail, occurrences }) => [record.id, path, line, code, detail, occurrences]),
  );
  await insert('unknown_kinds', ({ record, unknownKinds }) => [...unknownKinds].map((kind) => [record.id, ...kind]));
  return true;
}
