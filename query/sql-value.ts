/** A value of a query. Times are ISO 8601 UTC text. An integer is a `bigint` only when a `number` cannot hold it. */
export type SqlValue = null | boolean | number | bigint | string | SqlValue[] | { [key: string]: SqlValue };
