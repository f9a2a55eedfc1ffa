import type * as duckdb from '@duckdb/node-api';
import { type Database, ROW_GROUP_BYTES, ROW_GROUP_SIZE } from '../engine.js';
import { type Cell, checkRow, RowChunk } from './row-chunk.js';

/** Rows that wait lie outside DuckDB's memory limit. */
const FLUSH_BYTES = 8_000_000;

export type RowCheck = (cells: readonly Cell[]) => void;

/** Appends rows to one private table. Queries see them after `flush`. */
export class RowAppender {
  readonly #db: Database;
  readonly #appender: duckdb.DuckDBAppender;
  readonly #chunk: RowChunk;
  #appended = 0;
  #flushed = 0;
  #groupRows = 0;
  #groupBytes = 0;

  private constructor(db: Database, appender: duckdb.DuckDBAppender) {
    this.#db = db;
    this.#appender = appender;
    this.#chunk = new RowChunk(Array.from({ length: appender.columnCount }, (_, n) => appender.columnType(n)));
  }

  /** Adds these rows to `table`, and writes them out. */
  static async insert(db: Database, table: string, rows: Iterable<readonly Cell[]>): Promise<void> {
    const appender = await RowAppender.open(db, table);
    try {
      for (const cells of rows) appender.append(cells);
      appender.flush();
    } finally {
      appender.close();
    }
  }

  static async open(db: Database, table: string): Promise<RowAppender> {
    return new RowAppender(db, await db.connection.createAppender(table, '_etl'));
  }

  /** A function that throws for a row that `table` cannot take. */
  static async checkerOf(db: Database, table: string): Promise<RowCheck> {
    const appender = await db.connection.createAppender(table, '_etl');
    const types = Array.from({ length: appender.columnCount }, (_, n) => appender.columnType(n).typeId);
    appender.closeSync();
    return (cells) => checkRow(types, cells);
  }

  get appended(): number {
    return this.#appended;
  }

  /** Cells come in the order of the table's columns. */
  append(cells: readonly Cell[]): void {
    this.#chunk.add(cells);
    this.#appended++;
    // DuckDB writes a flush of exactly one row group straight to the file. Others it merges later, and writes again.
    if (++this.#groupRows === ROW_GROUP_SIZE) this.#endGroup();
    else if (this.#chunk.bytes >= FLUSH_BYTES) this.flush();
  }

  /** Like `append`, for rows that can be very large. */
  async appendAll(rows: Iterable<readonly Cell[]>): Promise<void> {
    for (const cells of rows) {
      this.append(cells);
      if (this.#groupBytes + this.#chunk.bytes < ROW_GROUP_BYTES) continue;
      this.#endGroup();
      await this.#db.script('CHECKPOINT');
    }
  }

  flush(): void {
    this.#groupBytes += this.#chunk.bytes;
    this.#chunk.moveTo(this.#appender);
    this.#appender.flushSync();
    this.#flushed = this.#appended;
  }

  /** Flushes only if one of the first `count` rows waits, since a row group that comes in parts is written twice. */
  flushUpTo(count: number): void {
    if (count > this.#flushed) this.flush();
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
