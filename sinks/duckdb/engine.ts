import * as duckdb from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import { isDuckDbError } from './errors.js';

export type Parameter = string | number | boolean | null | readonly string[] | readonly number[];
export type Parameters = Readonly<Record<string, Parameter | undefined>>;

/** Everything that we use is built in. Left to itself, DuckDB downloads an extension when a query names one. */
const OFFLINE = { autoinstall_known_extensions: 'false', autoload_known_extensions: 'false' };

/** The least that DuckDB allows. Small row groups make fetching a few rows cheap. */
export const ROW_GROUP_SIZE = 2048;

/**
 * DuckDB packs and unpacks a row group's text all at once, so one that has this much is ended early. A checkpoint does
 * that: later rows start a new group.
 */
export const ROW_GROUP_BYTES = 16_000_000;

/** Enough for a search, a list or a session. */
const FRUGAL_LIMIT = '64MB';

/** For the few places where DuckDB takes no parameter, such as the file name of `ATTACH`. */
export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** One DuckDB instance and a connection to it. */
export class Database {
  readonly #instance: duckdb.DuckDBInstance;
  readonly connection: duckdb.DuckDBConnection;
  /** Those that `rowsApart` has finished with. */
  readonly #idle: duckdb.DuckDBConnection[] = [];
  readonly #busy = new Set<duckdb.DuckDBConnection>();
  #isClosed = false;
  #isFrugal = false;
  #limit: string | undefined;

  private constructor(instance: duckdb.DuckDBInstance, connection: duckdb.DuckDBConnection) {
    this.#instance = instance;
    this.connection = connection;
  }

  static async open(path: string, settings: Readonly<Record<string, string>> = {}): Promise<Database> {
    const instance = await duckdb.DuckDBInstance.create(path, { ...OFFLINE, ...settings });
    return new Database(instance, await instance.connect());
  }

  /** A streamed result ends when its connection runs another query, so each stream needs a connection of its own. */
  connect(): Promise<duckdb.DuckDBConnection> {
    return this.#instance.connect();
  }

  /** Runs statements that have no parameters. */
  async script(sql: string): Promise<void> {
    await this.connection.run(sql);
  }

  /** Runs one statement, and returns how many rows it changed. */
  async run(sql: string, parameters: Parameters = {}): Promise<number> {
    return (await this.#execute(sql, parameters)).rowsChanged;
  }

  /** Rows of one of our own queries: integers as numbers, times as ISO 8601 text, blobs as bytes. */
  async rows<Row>(sql: string, parameters: Parameters = {}): Promise<Row[]> {
    const result = await this.#execute(sql, parameters);
    return (await result.convertRowObjects(plainValue)) as Row[];
  }

  /** Like `rows`, but on a connection of its own: several can run at once. */
  rowsApart<Row>(sql: string, parameters: Parameters = {}): Promise<Row[]> {
    return this.#apart(sql, parameters, async (result) => (await result.convertRowObjects(plainValue)) as Row[]);
  }

  /**
   * Like `rowsApart`, for thousands of wide rows: JSON crosses from DuckDB several times faster than their values.
   * They must hold no times and no blobs. `order` is over the columns of the query.
   */
  manyRows<Row>(sql: string, order: string | null, parameters: Parameters = {}): Promise<Row[]> {
    const texts = `SELECT to_json(one)::VARCHAR AS json FROM (${sql}) AS one ${order ? `ORDER BY ${order}` : ''}`;
    return this.#apart(texts, parameters, async (result) => {
      const rows: Row[] = [];
      // A chunk at a time, so that the texts are garbage before the collector has moved them.
      for (let n = 0; n < result.chunkCount; n++) {
        for (const text of result.getChunk(n).getColumnValues(0)) rows.push(JSON.parse(text as string));
      }
      return rows;
    });
  }

  /** For a query of a whole number and a large blob, neither of them null. The client would copy each blob twice. */
  blobs(sql: string): Promise<[number, Uint8Array][]> {
    return this.#apart(sql, {}, async (result) =>
      Array.from({ length: result.chunkCount }, (_, n) => result.getChunk(n)).flatMap((chunk) => {
        const data = bindings.vector_get_data(
          bindings.data_chunk_get_vector(chunk.chunk, 1),
          chunk.rowCount * STRING_BYTES,
        );
        return chunk.getColumnValues(0).map((key, row): [number, Uint8Array] => [Number(key), bytesAt(data, row)]);
      }),
    );
  }

  /** The row of a query that always gives one, such as an aggregate. */
  async row<Row>(sql: string, parameters: Parameters = {}): Promise<Row> {
    const [row] = await this.rows<Row>(sql, parameters);
    if (row === undefined) throw new Error(`no row from ${sql}`);
    return row;
  }

  /**
   * Holds DuckDB to little memory, which it then reuses for each block that it reads. A query that needs more lifts the
   * limit and starts again, so this is only for an archive that is read. No query may be running.
   */
  async economise(): Promise<void> {
    if (this.#isFrugal) return;
    await this.#usualLimit();
    await this.script(limitSql(FRUGAL_LIMIT));
    this.#isFrugal = true;
  }

  /** Runs `work` with this much memory for DuckDB, which otherwise keeps every block that it has read. */
  async within<Result>(limit: string, work: () => Promise<Result>): Promise<Result> {
    const usual = await this.#usualLimit();
    await this.script(limitSql(limit));
    return work().finally(() => this.script(limitSql(usual)));
  }

  /** `RESET` would ask the file system, which a reader has shut off. */
  async #usualLimit(): Promise<string> {
    this.#limit ??= (await this.row<{ size: string }>("SELECT current_setting('memory_limit') AS size")).size;
    return this.#limit;
  }

  /** Stops the queries of this class that are running, which then throw. */
  interrupt(): void {
    for (const connection of [this.connection, ...this.#busy]) connection.interrupt();
  }

  close(): void {
    this.#isClosed = true;
    for (const connection of this.#idle.splice(0)) connection.closeSync();
    this.connection.closeSync();
    this.#instance.closeSync();
  }

  async #apart<Result>(
    sql: string,
    parameters: Parameters,
    read: (result: duckdb.DuckDBMaterializedResult) => Promise<Result>,
  ): Promise<Result> {
    const connection = this.#idle.pop() ?? (await this.connect());
    this.#busy.add(connection);
    try {
      return await read(await this.#execute(sql, parameters, connection));
    } finally {
      this.#busy.delete(connection);
      if (this.#isClosed) connection.closeSync();
      else this.#idle.push(connection);
    }
  }

  async #execute(
    sql: string,
    parameters: Parameters,
    connection = this.connection,
  ): Promise<duckdb.DuckDBMaterializedResult> {
    const wasFrugal = this.#isFrugal;
    try {
      return await execute(connection, sql, parameters);
    } catch (error) {
      if (!wasFrugal || !isDuckDbError(error, 'out-of-memory')) throw error;
      await connection.run(limitSql(await this.#usualLimit()));
      this.#isFrugal = false;
      return execute(connection, sql, parameters);
    }
  }
}

/** Parameters are named (`$since`). Those that the statement lacks are left out, so one filter serves many queries. */
async function execute(
  connection: duckdb.DuckDBConnection,
  sql: string,
  parameters: Parameters,
): Promise<duckdb.DuckDBMaterializedResult> {
  if (!sql.includes('$')) return connection.run(sql);
  const statement = await connection.prepare(sql);
  try {
    for (let index = 1; index <= statement.parameterCount; index++) {
      bind(statement, index, parameters[statement.parameterName(index)] ?? null);
    }
    return await statement.run();
  } finally {
    // A live statement keeps its database open, and the file locked, until it is collected.
    statement.destroySync();
  }
}

/** DuckDB's `duckdb_string_t`: a length, and then up to twelve bytes, or else four of them and a pointer to all. */
const STRING_BYTES = 16;

function bytesAt({ buffer, byteOffset }: Uint8Array, row: number): Uint8Array {
  const start = byteOffset + row * STRING_BYTES;
  const length = new DataView(buffer).getUint32(start, true);
  if (length <= 12) return new Uint8Array(buffer, start + 4, length).slice();
  return bindings.get_data_from_pointer(buffer as ArrayBuffer, start + 8, length);
}

function limitSql(limit: string): string {
  return `SET memory_limit = ${sqlString(limit)}`;
}

function bind(statement: duckdb.DuckDBPreparedStatement, index: number, value: Parameter): void {
  if (value === null) statement.bindNull(index);
  else if (typeof value === 'string') statement.bindVarchar(index, value);
  else if (typeof value === 'boolean') statement.bindBoolean(index, value);
  else if (typeof value !== 'number') {
    statement.bindList(index, value, duckdb.LIST(typeof value[0] === 'number' ? duckdb.INTEGER : duckdb.VARCHAR));
  } else if (Number.isSafeInteger(value)) statement.bindBigInt(index, BigInt(value));
  else statement.bindDouble(index, value);
}

const plainValue: duckdb.DuckDBValueConverter<unknown> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  const converted = duckdb.JSDuckDBValueConverter(value, type, converter as duckdb.DuckDBValueConverter<duckdb.JS>);
  return converted instanceof Date ? converted.toISOString() : converted;
};

/** Parameters `$name0`, `$name1` and so on. DuckDB searches for a constant much faster than for the items of a list. */
export function numbered(name: string, values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value, n) => [name + n, value]));
}
