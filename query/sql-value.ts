/**
 * A value of a query. Times are ISO 8601 text: in UTC, or with no zone if they have none.
 * An integer is a `bigint` only when a `number` cannot hold it.
 */
export type SqlValue = null | boolean | number | bigint | string | SqlValue[] | { [key: string]: SqlValue };

export type SqlParameter = null | boolean | number | bigint | string;

/** A list fills `$1`, `$2` or `?`. An object fills `$name`. */
export type SqlParameters = readonly SqlParameter[] | Readonly<Record<string, SqlParameter>>;

export function rowObject(
  columns: readonly { readonly name: string }[],
  row: readonly SqlValue[],
): Record<string, SqlValue> {
  return Object.fromEntries(columns.map(({ name }, n) => [name, row[n] ?? null]));
}
