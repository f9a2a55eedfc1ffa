import type { Database } from '../../sinks/duckdb/engine.js';
import { type DocumentTable, unpackDocuments } from './document-table.js';
import type { Segment } from './segment-builder.js';
import { sift } from './sift.js';

/** A document does not tell its characters, so those of a session are shared evenly among its segments. */
const RECOUNT = `
  UPDATE _etl.segments SET characters = held.characters, is_small = is_small AND is_whole
  FROM (
    SELECT segment, sum(characters / spanned) AS characters, max(spanned) = 1 AS is_whole
    FROM (
      SELECT segment, indexed.characters, count(*) OVER (PARTITION BY index_no) AS spanned
      FROM _etl.indexed JOIN _etl.segments ON index_no BETWEEN first_index_no AND last_index_no WHERE segment > $after)
    GROUP BY segment) held
  WHERE segments.segment = held.segment`;

export async function listSegments(db: Database): Promise<number[]> {
  const rows = await db.rows<{ segment: number }>('SELECT segment FROM _etl.segments ORDER BY segment');
  return rows.map(({ segment }) => segment);
}

export async function readDocuments(db: Database, segment: number): Promise<DocumentTable> {
  const sql = 'SELECT documents FROM _etl.segments WHERE segment = $segment';
  return unpackDocuments([(await db.row<{ documents: Uint8Array }>(sql, { segment })).documents]).documents;
}

/** What `sift` leaves of a segment, if anything. Once it is stored, `recountSegments` gives it its characters. */
export async function siftStored(
  db: Database,
  segment: number,
  table: DocumentTable,
  numbers: ReadonlyMap<number, number>,
): Promise<Segment | null> {
  if (!table.indexNo.some((indexNo) => numbers.has(indexNo))) return null;
  const rows = await db.rows<{ block: Uint8Array }>('SELECT block FROM _etl.postings WHERE segment = $segment', {
    segment,
  });
  const blocks = rows.map(({ block }) => block);
  return { ...sift(table, blocks, numbers), characters: 0 };
}

/** Measures the segments whose numbers come `after` this one. They must hold no dead document. */
export async function recountSegments(db: Database, after = 0): Promise<void> {
  await db.run(RECOUNT, { after });
}
