import type { Database } from '../../../sinks/duckdb/engine.js';
import { isDuckDbError } from '../../../sinks/duckdb/errors.js';
import { PASSAGES_VERSION } from '../passages.js';
import { type Packed, PLACE_NUMBERS } from './packing.js';

/** The embedded passages of the shown sessions, a column for each field. Those of a session lie together, in order. */
export interface PassageTable {
  /** By session: its `session_no`. Each has at least one passage. */
  readonly sessionNos: readonly number[];
  /** By session: its first passage. One more number marks the end of the last. */
  readonly firstPassages: readonly number[];
  /** By session: the length of the mean of its vectors. Its mean cosine, divided by this, is its centroid's cosine. */
  readonly meanLengths: readonly number[];
  readonly seq: Int32Array;
  readonly part: Int32Array;
  /** By passage: its cosine with `query`, which has length 1. It is 0 in a session that is not `wanted`. */
  cosines(query: Float32Array, wanted?: (sessionNo: number) => boolean): Float32Array;
}

interface Row extends Pick<Packed, 'places' | 'vectors'> {
  readonly session_no: number;
  readonly mean_length: number;
}

/** A query of this length keeps its products with any vector within 32 bits. */
const QUERY_SCALE = 2 ** 16;

/** An open archive never changes, so a process that keeps it open reads its vectors once. */
const remembered = new WeakMap<Database, { model: string; table: PassageTable }>();

/** The vectors that this model made. `db` must be open for reading only. Other queries can run meanwhile. */
export async function loadPassages(db: Database, model: string): Promise<PassageTable> {
  const known = remembered.get(db);
  if (known?.model === model) return known.table;
  const table = tableOf(await readRows(db, model));
  remembered.set(db, { model, table });
  return table;
}

async function readRows(db: Database, model: string): Promise<Row[]> {
  const rows = await db
    .rowsApart<Row>(
      `SELECT session_no, mean_length, places, vectors
       FROM _etl.passages SEMI JOIN _etl.shown_sessions USING (session_no, run_id)
       WHERE model = $model AND version = $version AND octet_length(places) > 0`,
      { model, version: PASSAGES_VERSION },
    )
    .catch((error) => {
      if (isDuckDbError(error, 'other-schema')) return [];
      throw error;
    });
  return rows.sort((a, b) => a.session_no - b.session_no);
}

function tableOf(rows: readonly Row[]): PassageTable {
  const firstPassages = [0];
  let count = 0;
  for (const { places } of rows) {
    count += places.length / 4 / PLACE_NUMBERS;
    firstPassages.push(count);
  }
  const places = new Int32Array(count * PLACE_NUMBERS);
  const bytes = new Uint8Array(places.buffer);
  for (const [n, row] of rows.entries()) bytes.set(row.places, 4 * PLACE_NUMBERS * (firstPassages[n] as number));
  const column = (offset: number): Int32Array => {
    const values = new Int32Array(count);
    for (let n = 0; n < count; n++) values[n] = places[n * PLACE_NUMBERS + offset] as number;
    return values;
  };
  const squares = column(2);
  const blocks = rows.map(({ vectors }) => new DataView(vectors.buffer, vectors.byteOffset, vectors.length));
  const sessionNos = rows.map((row) => row.session_no);
  return {
    sessionNos,
    firstPassages,
    meanLengths: rows.map((row) => row.mean_length),
    seq: column(0),
    part: column(1),
    cosines(query, wanted) {
      const whole = Int32Array.from(query, (value) => Math.round(value * QUERY_SCALE));
      const products = new Int32Array(count);
      for (const [session, block] of blocks.entries()) {
        if (!wanted || wanted(sessionNos[session] as number))
          multiply(whole, block, products, firstPassages[session] as number);
      }
      const cosines = new Float32Array(products.buffer);
      for (let n = 0; n < count; n++) cosines[n] = (products[n] as number) / QUERY_SCALE / Math.sqrt(squares[n] || 1);
      return cosines;
    },
  };
}

/**
 * Writes the query's product with each vector of a block, from `first` on. A search spends most of its time for meaning
 * here, so it reads four bytes at once, and each number of the query once for two vectors.
 */
function multiply(query: Int32Array, block: DataView, products: Int32Array, first: number): void {
  const [size, end] = [query.length, block.byteLength];
  for (let at = 0, passage = first; at < end; at += 2 * size, passage += 2) {
    // The last of an odd number is its own pair.
    const step = at + size < end ? 1 : 0;
    const next = at + step * size;
    let one = 0;
    let other = 0;
    let n = 0;
    for (; n + 3 < size; n += 4) {
      const a = query[n] as number;
      const b = query[n + 1] as number;
      const c = query[n + 2] as number;
      const d = query[n + 3] as number;
      one = (one + timesBytes(block.getInt32(at + n), a, b, c, d)) | 0;
      other = (other + timesBytes(block.getInt32(next + n), a, b, c, d)) | 0;
    }
    for (; n < size; n++) {
      one += (query[n] as number) * block.getInt8(at + n);
      other += (query[n] as number) * block.getInt8(next + n);
    }
    products[passage] = one;
    products[passage + step] = other;
  }
}

function timesBytes(bytes: number, a: number, b: number, c: number, d: number): number {
  const high = Math.imul(a, bytes >> 24) + Math.imul(b, (bytes << 8) >> 24);
  return (high + Math.imul(c, (bytes << 16) >> 24) + Math.imul(d, (bytes << 24) >> 24)) | 0;
}
