import * as duckdb from '@duckdb/node-api';
import { messageOf, UserError } from '../pipeline/errors.js';
import type { Database } from '../sinks/duckdb/engine.js';
import type { SqlValue } from './sql-value.js';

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

const NUMBER_TYPE = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL)/;
/** DuckDB's client gives no cause for a query of comments alone. */
const COMMENT = /--[^\r\n]*|\/\*[\s\S]*?(\*\/|$)/g;

/** Runs a person's SQL, and streams the rows of its last statement. The database is what keeps it read-only. */
export async function streamSql(db: Database, sql: string): Promise<SqlResult> {
  if (/^[\s;]*$/.test(sql.replace(COMMENT, ''))) throw new UserError('The query is empty.');
  const connection = await db.connect();
  try {
    const result = await connection.stream(sql);
    const columns = result.deduplicatedColumnNames().map((name, n): SqlColumn => {
      const type = duckdb.DuckDBTypeId[result.columnTypeId(n)];
      return { name, type: NUMBER_TYPE.test(type) ? 'number' : type === 'TIMESTAMP_TZ' ? 'instant' : 'other' };
    });
    return { columns, batches: batchesOf(result, connection, sql) };
  } catch (error) {
    connection.closeSync();
    throw refusal(error);
  }
}

export function rowObject(columns: readonly SqlColumn[], row: readonly SqlValue[]): Record<string, SqlValue> {
  return Object.fromEntries(columns.map(({ name }, n) => [name, row[n] ?? null]));
}

async function* batchesOf(
  result: duckdb.DuckDBResult,
  connection: duckdb.DuckDBConnection,
  sql: string,
): AsyncIterable<SqlValue[][]> {
  try {
    yield* result.yieldConvertedRows(sqlValue) as AsyncIterable<SqlValue[][]>;
    // A stream that fails midway just ends. Only its type tells, and only running it whole gives the cause.
    if (result.returnType !== duckdb.ResultReturnType.INVALID) return;
    throw refusal(await connection.run(sql).then(() => 'The query failed before its last row.', messageOf));
  } finally {
    connection.closeSync();
  }
}

function refusal(error: unknown): UserError {
  const message = messageOf(error).replace(/^Failed to extract statements: /, '');
  const readOnly =
    /read-only mode|disabled by configuration|Can only (delete from|update) base table|is not an table/.test(message);
  return new UserError(readOnly ? `${message}\nQueries only read, and only from the archive.` : message);
}

const sqlValue: duckdb.DuckDBValueConverter<SqlValue> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (value instanceof duckdb.DuckDBDecimalValue) return value.toDouble();
  if (value instanceof duckdb.DuckDBIntervalValue) return value.toString();
  if (value !== null && duckdb.DuckDBTypeId[type.typeId].startsWith('TIMESTAMP')) {
    if (typeof value === 'object' && 'isFinite' in value && value.isFinite) {
      return (duckdb.JSDuckDBValueConverter(value, type, duckdb.JSDuckDBValueConverter) as Date).toJSON();
    }
  }
  return duckdb.JsonDuckDBValueConverter(value, type, converter as typeof duckdb.JsonDuckDBValueConverter);
};
