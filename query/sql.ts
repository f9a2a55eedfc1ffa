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
export async function streamSql(
  db: Database,
  sql: string,
  { parameters, signal }: SqlOptions = {},
): Promise<SqlResult> {
  if (/^[\s;]*$/.test(sql.replace(COMMENT, ''))) throw new UserError('The query is empty.');
  const values = parameters as duckdb.DuckDBValue[] | Record<string, duckdb.DuckDBValue> | undefined;
  const { connection, close } = await connectUntil(db, signal);

  async function* batchesOf(result: duckdb.DuckDBResult): AsyncIterable<SqlValue[][]> {
    try {
      yield* result.yieldConvertedRows(sqlValue) as AsyncIterable<SqlValue[][]>;
      // A stream that fails midway just ends. Only its type tells, and only running it whole gives the cause.
      if (result.returnType !== duckdb.ResultReturnType.INVALID) return;
      await connection.run(sql, values);
      throw new Error('The query failed before its last row.');
    } catch (error) {
      throw signal?.aborted ? signal.reason : refusal(error);
    } finally {
      close();
    }
  }

  try {
    signal?.throwIfAborted();
    const result = await connection.stream(sql, values);
    const columns = result.deduplicatedColumnNames().map((name, n): SqlColumn => {
      const type = duckdb.DuckDBTypeId[result.columnTypeId(n)];
      return { name, type: NUMBER_TYPE.test(type) ? 'number' : type === 'TIMESTAMP_TZ' ? 'instant' : 'other' };
    });
    return { columns, batches: batchesOf(result) };
  } catch (error) {
    close();
    throw signal?.aborted ? signal.reason : refusal(error);
  }
}

/** A query has a connection of its own, so that it can be stopped, and holds up no other. */
async function connectUntil(db: Database, signal: AbortSignal | undefined) {
  const connection = await db.connect();
  let interrupting: NodeJS.Timeout | undefined;
  // DuckDB forgets an interrupt that comes before a statement starts, so it is repeated.
  const stop = (): void => {
    interrupting = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS).unref();
  };
  signal?.addEventListener('abort', stop);
  const close = (): void => {
    signal?.removeEventListener('abort', stop);
    clearInterval(interrupting);
    connection.closeSync();
  };
  return { connection, close };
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
