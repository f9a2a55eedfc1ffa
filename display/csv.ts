import { stringify } from 'csv-stringify/sync';
import type { SqlValue } from '../query/sql-value.js';
import { toJson } from './json.js';

/** `raw` keeps the cells that a spreadsheet would run as a formula. */
export function csvLines(rows: SqlValue[][], raw = false): string {
  const number = (value: number | bigint) => ({ value: String(value), escape_formulas: false });
  return stringify(rows, {
    escape_formulas: !raw,
    // Quotes tell an empty text from NULL, and keep a lone CR inside its cell.
    quoted_match: /^$|\r/,
    cast: { number, bigint: number, boolean: String, object: (value) => toJson(value as SqlValue) },
  });
}
