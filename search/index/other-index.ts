// Reads the index of an archive that is imported. What does not hold together there is thrown as `UnsoundIndex`.
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Arrival } from '../../sinks/duckdb/write/search-index.js';
import type { DocumentTable } from './document-table.js';
import { FIELDS, TITLE } from './documents.js';
import type { Segment } from './segment-builder.js';
import { listSegments, readDocuments, siftStored } from './stored-segments.js';
import { UnsoundIndex } from './unsound.js';

interface Indexed extends Arrival {
  readonly indexNo: number;
  readonly characters: number;
}

/** These sessions by the `index_no` that the other archive gives them, in its order. */
export async function readIndexed(db: Database, arrivals: readonly Arrival[]): Promise<Map<number, Indexed>> {
  const waiting = new Map(arrivals.map((arrival) => [arrival.no, arrival]));
  const rows = await db.rows<{ no: number; indexNo: number; characters: number }>(
    'SELECT session_no AS no, index_no AS indexNo, characters FROM _etl.indexed ORDER BY index_no',
  );
  const indexed = new Map<number, Indexed>();
  for (const row of rows) {
    const arrival = waiting.get(row.no);
    if (arrival) indexed.set(row.indexNo, { ...arrival, ...row });
    waiting.delete(row.no);
  }
  if (indexed.size < arrivals.length) throw new UnsoundIndex('a session has no number of its own');
  return indexed;
}

/**
 * What each segment holds of the `wanted` sessions.
 *
 * @param numbers The `index_no` that each of them takes, by the one that it has.
 */
export async function* readParts(
  db: Database,
  wanted: ReadonlyMap<number, Indexed>,
  numbers: ReadonlyMap<number, number>,
): AsyncIterable<Segment> {
  const unseen = new Set([...wanted].flatMap(([indexNo, { characters }]) => (characters > 0 ? indexNo : [])));
  let lastIndexNo = 0;
  for (const segment of await listSegments(db)) {
    const table = await readDocuments(db, segment);
    if (!isSound(table, lastIndexNo, wanted)) throw new UnsoundIndex('a document is out of place');
    lastIndexNo = table.indexNo.at(-1) as number;
    for (const indexNo of table.indexNo) unseen.delete(indexNo);
    const part = await siftStored(db, segment, table, numbers);
    if (part) yield part;
  }
  if (unseen.size > 0) throw new UnsoundIndex('a session is in no segment');
}

/**
 * Whether a segment's documents are as a search takes them to be: they lie end to end, in the order of their numbers
 * and `after` those of the segment before, and each of those that are `wanted` is a title or an entry of its session.
 */
function isSound(table: DocumentTable, after: number, wanted: ReadonlyMap<number, Arrival>): boolean {
  const { indexNo, end, length, field, seq, inConversation } = table;
  const isPlaced = (n: number): boolean => end[n] === (end[n - 1] ?? -1) + 1 + (length[n] as number);
  const isKnown = (n: number, { entryCount }: Arrival): boolean =>
    field[n] === TITLE ||
    ((field[n] as number) > 1 && (field[n] as number) < FIELDS && (seq[n] as number) < entryCount);
  return (
    indexNo.length > 0 &&
    indexNo.every((number, n) => {
      const session = wanted.get(number);
      const isInOrder = number >= (indexNo[n - 1] ?? after) && isPlaced(n);
      return isInOrder && (inConversation[n] as number) <= 1 && (!session || isKnown(n, session));
    })
  );
}
