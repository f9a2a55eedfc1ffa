import * as duckdb from '@duckdb/node-api';
import { type Database, ROW_GROUP_BYTES, ROW_GROUP_SIZE } from '../engine.js';

/** A time is epoch milliseconds, and an unsigned number is hex digits. */
export type Cell = string | number | boolean | Uint8Array | null;

type Put = (appender: duckdb.DuckDBAppender, cell: Exclude<Cell, null>) => void;

const PUT: Readonly<Record<number, Put>> = {
  [duckdb.DuckDBTypeId.VARCHAR]: (to, cell) => to.appendVarchar(cell as string),
  [duckdb.DuckDBTypeId.BOOLEAN]: (to, cell) => to.appendBoolean(cell as boolean),
  [duckdb.DuckDBTypeId.INTEGER]: (to, cell) => to.appendInteger(cell as number),
  [duckdb.DuckDBTypeId.BIGINT]: (to, cell) => to.appendBigInt(BigInt(cell as number)),
  [duckdb.DuckDBTypeId.UBIGINT]: (to, cell) => to.appendUBigInt(BigInt(`0x${cell}`)),
  [duckdb.DuckDBTypeId.DOUBLE]: (to, cell) => to.appendDouble(cell as number),
  [duckdb.DuckDBTypeId.BLOB]: (to, cell) => to.appendBlob(cell as Uint8Array),
  // The appender reads a plain timestamp as UTC, and takes one much faster than one with a zone.
  [duckdb.DuckDBTypeId.TIMESTAMP_TZ]: (to, cell) =>
    to.appendTimestamp(duckdb.timestampValue(BigInt(Math.round(cell as number)) * 1000n)),
};

// The appender's own buffer counts rows, not bytes, and lies outside DuckDB's memory limit.
const FLUSH_BYTES = 8_000_000;

/** Appends rows to one private table. Queries see them after `flush`. */
export class RowAppender {
  readonly #db: Database;
  readonly #appender: duckdb.DuckDBAppender;
  readonly #puts: readonly Put[];
  #pending = 0;
  #groupRows = 0;
  #groupBytes = 0;

  private constructor(db: Database, appender: duckdb.DuckDBAppender) {
    this.#db = db;
    this.#appender = appender;
    this.#puts = Array.from({ length: appender.columnCount }, (_, column) => {
      const put = PUT[appender.columnType(column).typeId];
      if (!put) throw new Error(`no way to append ${appender.columnType(column)}`);
      return put;
    });
  }

  /** Lends an appender for `table`, and writes out what it was given. */
  static async use(db: Database, table: string, fill: (appender: RowAppender) => void): Promise<void> {
    const appender = await RowAppender.open(db, table);
    try {
      fill(appender);
      appender.flush();
    } finally {
      appender.close();
    }
  }

  static async open(db: Database, table: string): Promise<RowAppender> {
    return new RowAppender(db, await db.connection.createAppender(table, '_etl'));
  }

  /** Cells come in the order of the table's columns. */
  append(cells: readonly Cell[]): void {
    const appender = this.#appender;
    this.#puts.forEach((put, column) => {
      const cell = cells[column] ?? null;
      if (cell === null) appender.appendNull();
      else put(appender, cell);
      this.#pending += typeof cell === 'string' || cell instanceof Uint8Array ? cell.length : 4;
    });
    appender.endRow();
    // DuckDB writes a flush of exactly one row group straight to the file. Others it merges later, and writes again.
    if (++this.#groupRows === ROW_GROUP_SIZE) this.#endGroup();
    else if (this.#pending >= FLUSH_BYTES) this.flush();
  }

  /** Like `append`, for rows that can be very large. */
  async appendAll(rows: readonly (readonly Cell[])[]): Promise<void> {
    for (const cells of rows) {
      this.append(cells);
      if (this.#groupBytes + this.#pending < ROW_GROUP_BYTES) continue;
      this.#endGroup();
      await this.#db.script('CHECKPOINT');
    }
  }

  flush(): void {
    if (this.#pending > 0) this.#appender.flushSync();
    this.#groupBytes += this.#pending;
    this.#pending = 0;
  }

  /** Drops what was not flushed, so that closing after a failure cannot fail again. */
  close(): void {
    this.#appender.clear();
    this.#appender.closeSync();
  }

  #endGroup(): void {
    this.flush();
    this.#groupRows = this.#groupBytes = 0;
  }
}
