import type { Database } from '../../sinks/duckdb/engine.js';
import type { Arrival } from '../../sinks/duckdb/write/search-index.js';
import type { DocumentTable } from './document-table.js';
import { FIELDS, TITLE } from './documents.js';

interface Indexed extends Arrival {
  readonly indexNo: number;
  readonly characters: number;
}

/** These sessions by the `index_no` that the other archive gives them, in its order. Null unless each has one of its own. */
export async function readIndexed(db: Database, arrivals: readonly Arrival[]): Promise<Map<number, Indexed> | null> {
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
  return indexed.size === arrivals.length ? indexed : null;
}

/**
 * Whether a segment's documents are as a search takes them to be: they lie end to end, in the order of their numbers
 * and `after` those of the segment before, and each of those that are `wanted` is a title or an entry of its session.
 */
export function isSound(table: DocumentTable, after: number, wanted: ReadonlyMap<number, Arrival>): boolean {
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
