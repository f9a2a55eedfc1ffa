import * as duckdb from '@duckdb/node-api';
import { UserError } from '../pipeline/errors.js';
import type { Database } from '../sinks/duckdb/engine.js';
import { duckDbMessage, isDuckDbError } from '../sinks/duckdb/errors.js';
import type { SqlParameters, SqlValue } from './sql-value.js';

export interface SqlColumn {
  /** Distinct within a result. */
  readonly name: string;
  /** An `instant` is a `TIMESTAMPTZ`, given as ISO 8601 UTC text. */
  readonly type: 'number' | 'instant' | 'other';
}

export interface SqlResult {
  readonly columns: readonly SqlColumn[];
  /** Read it to its end, or leave its loop: either frees the query. */
  readonly batches: AsyncIterable<SqlValue[][]>;
}

export interface SqlOptions {
  readonly parameters?: SqlParameters | undefined;
  /** Stops the query, which then throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

const INTERRUPT_EVERY_MS = 20;
const NUMBER_TYPE = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL)/;
/** DuckDB's client gives no cause for a query of comments alone. */
const COMMENT = /--[^\r\n]*|\/\*[\s\S]*?(\*\/|$)/g;

/** Runs a person's SQL, and streams the rows of its last statement. The database is what keeps it read-only. */
export async function streamSql(db: Database, sql: string, options: SqlOptions = {}): Promise<SqlResult> {
  if (/^[\s;]*$/.test(sql.replace(COMMENT, ''))) throw new UserError('The query is empty.');
  const query = await openQuery(db, sql, options);
  try {
    options.signal?.throwIfAborted();
    const result = await query.stream();
    const columns = result.deduplicatedColumnNames().map((name, n): SqlColumn => {
      const type = duckdb.DuckDBTypeId[result.columnTypeId(n)];
      return { name, type: NUMBER_TYPE.test(type) ? 'number' : type === 'TIMESTAMP_TZ' ? 'instant' : 'other' };
    });
    return { columns, batches: batchesOf(result, query) };
  } catch (error) {
    query.close();
    throw query.failure(error);
  }
}

interface OpenQuery {
  stream(): Promise<duckdb.DuckDBResult>;
  runWhole(): Promise<unknown>;
  /** What to throw for an error of DuckDB. */
  failure(error: unknown): unknown;
  close(): void;
}

/** A query has a connection of its own, so that it can be stopped, and holds up no other. */
async function openQuery(db: Database, sql: string, { parameters, signal }: SqlOptions): Promise<OpenQuery> {
  const connection = await db.connect();
  const values = parameters as duckdb.DuckDBValue[] | Record<string, duckdb.DuckDBValue> | undefined;
  let interrupting: NodeJS.Timeout | undefined;
  // DuckDB forgets an interrupt that comes before a statement starts, so it is repeated.
  const stop = (): void => {
    interrupting = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS).unref();
  };
  signal?.addEventListener('abort', stop);
  return {
    stream: () => connection.stream(sql, values),
    runWhole: () => connection.run(sql, values),
    failure: (error) => (signal?.aborted ? signal.reason : refusal(error)),
    close() {
      signal?.removeEventListener('abort', stop);
      clearInterval(interrupting);
      connection.closeSync();
    },
  };
}

async function* batchesOf(result: duckdb.DuckDBResult, query: OpenQuery): AsyncIterable<SqlValue[][]> {
  try {
    yield* result.yieldConvertedRows(sqlValue) as AsyncIterable<SqlValue[][]>;
    // A stream that fails midway just ends. Only its type tells, and only running it whole gives the cause.
    if (result.returnType !== duckdb.ResultReturnType.INVALID) return;
    await query.runWhole();
    throw new Error('The query failed before its last row.');
  } catch (error) {
    throw query.failure(error);
  } finally {
    query.close();
  }
}

function refusal(error: unknown): UserError {
  const message = duckDbMessage(error);
  const readOnly = isDuckDbError(error, 'not-allowed');
  return new UserError(readOnly ? `${message}\nQueries only read, and only from the archive.` : message);
}

const sqlValue: duckdb.DuckDBValueConverter<SqlValue> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (value instanceof duckdb.DuckDBDecimalValue) return value.toDouble();
  if (value instanceof duckdb.DuckDBIntervalValue) return value.toString();
  const typeName = duckdb.DuckDBTypeId[type.typeId];
  if (typeName.startsWith('TIMESTAMP') && value !== null) {
    const iso = isoTime(value, type);
    if (iso !== null) return typeName === 'TIMESTAMP_TZ' ? iso : iso.replace(/Z$/, '');
  }
  return duckdb.JsonDuckDBValueConverter(value, type, converter as typeof duckdb.JsonDuckDBValueConverter);
};

/** Null for infinity and for a year that a `Date` cannot hold. Those keep DuckDB's own text. */
function isoTime(value: duckdb.DuckDBValue, type: duckdb.DuckDBType): string | null {
  if (typeof value === 'object' && value && 'isFinite' in value && !value.isFinite) return null;
  try {
    return (duckdb.JSDuckDBValueConverter(value, type, duckdb.JSDuckDBValueConverter) as Date).toJSON();
  } catch {
    return null;
  }
}
