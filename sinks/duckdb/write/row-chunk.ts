import * as duckdb from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import { ROW_GROUP_SIZE } from '../engine.js';

/** A time is epoch milliseconds, and an unsigned number is hex digits. */
export type Cell = string | number | boolean | Uint8Array | null;

const { BIGINT, BLOB, BOOLEAN, DOUBLE, INTEGER, TIMESTAMP_TZ, UBIGINT, VARCHAR } = duckdb.DuckDBTypeId;
const HEX = /^[\da-f]{1,16}$/;

/** Throws for a row that columns of these types cannot take. Appending it would fail when half of it is written. */
export function checkRow(types: readonly duckdb.DuckDBTypeId[], cells: readonly Cell[]): void {
  for (let n = 0; n < types.length; n++) {
    const cell = cells[n] ?? null;
    if (cell !== null && !fits(cell, types[n])) throw new TypeError(`column ${n} cannot hold its value`);
  }
}

function fits(cell: Cell, type: duckdb.DuckDBTypeId | undefined): boolean {
  if (type === VARCHAR) return typeof cell === 'string';
  if (type === BIGINT) return Number.isInteger(cell);
  if (type === TIMESTAMP_TZ) return Number.isFinite(cell);
  return type !== UBIGINT || HEX.test(String(cell));
}

/** One column's values, laid out as DuckDB holds them. */
class Column {
  readonly #type: duckdb.DuckDBTypeId;
  readonly #vector: bindings.Vector;
  readonly #values = new DataView(new ArrayBuffer(8 * ROW_GROUP_SIZE));
  /** A bit for each row that is not NULL. */
  readonly #valid = new Uint8Array(ROW_GROUP_SIZE / 8);

  constructor(type: duckdb.DuckDBTypeId, vector: bindings.Vector) {
    this.#type = type;
    this.#vector = vector;
  }

  set(row: number, cell: Exclude<Cell, null>): void {
    const type = this.#type;
    const values = this.#values;
    (this.#valid[row >> 3] as number) |= 1 << (row & 7);
    if (type === VARCHAR) bindings.vector_assign_string_element(this.#vector, row, cell as string);
    else if (type === INTEGER) values.setInt32(4 * row, cell as number, true);
    else if (type === DOUBLE) values.setFloat64(8 * row, cell as number, true);
    else if (type === BOOLEAN) values.setUint8(row, cell ? 1 : 0);
    else if (type === BIGINT) values.setBigInt64(8 * row, BigInt(cell as number), true);
    else if (type === TIMESTAMP_TZ) values.setBigInt64(8 * row, BigInt(Math.round(cell as number)) * 1000n, true);
    else if (type === UBIGINT) values.setBigUint64(8 * row, BigInt(`0x${cell}`), true);
    else if (type === BLOB) bindings.vector_assign_string_element_len(this.#vector, row, cell as Uint8Array);
    else throw new Error(`no way to append ${duckdb.DuckDBTypeId[type]}`);
  }

  /** Hands the values to DuckDB. Texts and blobs are there already. */
  finish(rows: number): void {
    const type = this.#type;
    if (type !== VARCHAR && type !== BLOB) {
      const width = type === BOOLEAN ? 1 : type === INTEGER ? 4 : 8;
      bindings.copy_data_to_vector(this.#vector, 0, this.#values.buffer, 0, width * rows);
    }
    bindings.vector_ensure_validity_writable(this.#vector);
    bindings.copy_data_to_vector_validity(this.#vector, 0, this.#valid.buffer, 0, this.#valid.length);
    this.#valid.fill(0);
  }
}

/**
 * Up to a row group of rows on their way to an appender. A call into DuckDB costs more than the copying that it does,
 * so only a text takes one of its own. Numbers and NULLs cross a column at a time.
 */
export class RowChunk {
  readonly #chunk: duckdb.DuckDBDataChunk;
  readonly #columns: readonly Column[];
  #rows = 0;
  #bytes = 0;

  constructor(types: readonly duckdb.DuckDBType[]) {
    this.#chunk = duckdb.DuckDBDataChunk.create(types);
    const { chunk } = this.#chunk;
    this.#columns = types.map(({ typeId }, n) => new Column(typeId, bindings.data_chunk_get_vector(chunk, n)));
  }

  /** Roughly the size of the rows. */
  get bytes(): number {
    return this.#bytes;
  }

  add(cells: readonly Cell[]): void {
    const row = this.#rows++;
    for (let n = 0; n < this.#columns.length; n++) {
      const cell = cells[n] ?? null;
      if (cell === null) continue;
      this.#columns[n]?.set(row, cell);
      this.#bytes += typeof cell === 'string' || typeof cell === 'object' ? cell.length : 4;
    }
  }

  /** Appends the rows, and starts again. */
  moveTo(appender: duckdb.DuckDBAppender): void {
    if (this.#rows === 0) return;
    for (const column of this.#columns) column.finish(this.#rows);
    this.#chunk.rowCount = this.#rows;
    appender.appendDataChunk(this.#chunk);
    this.#chunk.reset();
    this.#rows = this.#bytes = 0;
  }
}
