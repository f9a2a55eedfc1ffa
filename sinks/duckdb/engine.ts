import * as duckdb from '@duckdb/node-api';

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

/** Enough for the last few requests of the viewer. */
const KEPT_BLOCKS = '64MB';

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
  #isClosed = false;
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
  async rowsApart<Row>(sql: string, parameters: Parameters = {}): Promise<Row[]> {
    const connection = this.#idle.pop() ?? (await this.connect());
    try {
      return (await (await this.#execute(sql, parameters, connection)).convertRowObjects(plainValue)) as Row[];
    } finally {
      if (this.#isClosed) connection.closeSync();
      else this.#idle.push(connection);
    }
  }

  /**
   * Like `rowsApart`, for thousands of wide rows: JSON crosses from DuckDB several times faster than their values.
   * They must hold no times and no blobs. `order` is over the columns of the query.
   */
  async manyRows<Row>(sql: string, order: string, parameters: Parameters = {}): Promise<Row[]> {
    const texts = `SELECT to_json(one)::VARCHAR AS json FROM (${sql}) AS one ORDER BY ${order}`;
    return (await this.rowsApart<{ json: string }>(texts, parameters)).map(({ json }) => JSON.parse(json));
  }

  /** The row of a query that always gives one, such as an aggregate. */
  async row<Row>(sql: string, parameters: Parameters = {}): Promise<Row> {
    const [row] = await this.rows<Row>(sql, parameters);
    if (row === undefined) throw new Error(`no row from ${sql}`);
    return row;
  }

  /** Lets go of the blocks that DuckDB has read, but for the latest. No query may be running. */
  async shed(): Promise<void> {
    await this.script(`${limitSql(KEPT_BLOCKS)}; ${limitSql(await this.#usualLimit())}`);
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

  close(): void {
    this.#isClosed = true;
    for (const connection of this.#idle.splice(0)) connection.closeSync();
    this.connection.closeSync();
    this.#instance.closeSync();
  }

  /** Parameters are named (`$since`). Those that the statement lacks are left out, so one filter serves many queries. */
  async #execute(
    sql: string,
    parameters: Parameters,
    connection = this.connection,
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
