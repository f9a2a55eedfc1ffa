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
  const blocks = rows.map(({ vectors }) => new Int8Array(vectors.buffer, vectors.byteOffset, vectors.length));
  const sessionNos = rows.map((row) => row.session_no);
  return {
    sessionNos,
    firstPassages,
    meanLengths: rows.map((row) => row.mean_length),
    seq: column(0),
    part: column(1),
    cosines(query, wanted) {
      const whole = Int32Array.from(query, (value) => Math.round(value * QUERY_SCALE));
      const cosines = new Float32Array(count);
      for (const [session, block] of blocks.entries()) {
        if (wanted && !wanted(sessionNos[session] as number)) continue;
        for (let n = firstPassages[session] as number, at = 0; at < block.length; n++, at += query.length) {
          cosines[n] = dot(whole, block, at) / QUERY_SCALE / Math.sqrt(squares[n] || 1);
        }
      }
      return cosines;
    },
  };
}

/** Whole numbers, four at a time, take a third less time than floats. */
function dot(query: Int32Array, block: Int8Array, at: number): number {
  let sum = 0;
  for (let n = 0; n < query.length; n += 4, at += 4) {
    const low =
      Math.imul(query[n] as number, block[at] as number) + Math.imul(query[n + 1] as number, block[at + 1] as number);
    const high =
      Math.imul(query[n + 2] as number, block[at + 2] as number) +
      Math.imul(query[n + 3] as number, block[at + 3] as number);
    sum = (sum + low + high) | 0;
  }
  return sum;
}
