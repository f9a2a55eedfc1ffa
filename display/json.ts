import type { SqlColumn } from '../query/sql.js';
import type { SqlValue } from '../query/sql-value.js';
import { localTime } from './format.js';

/** JSON lets some controls through that a terminal obeys. */
export function escapeControls(json: string): string {
  return json.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Like `JSON.stringify`, but an integer of any size is written exactly. */
export function toJson(value: SqlValue): string {
  if (typeof value === 'bigint') return String(value);
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (typeof value !== 'object' || value === null) return escapeControls(JSON.stringify(value));
  return `{${Object.entries(value)
    .map(([key, item]) => `${toJson(key)}:${toJson(item)}`)
    .join(',')}}`;
}

/** A value as a table shows it. */
export function cellText(value: SqlValue, type: SqlColumn['type'] | undefined): string {
  if (value === null) return 'NULL';
  if (typeof value === 'string') return type === 'instant' ? localTime(value) : value;
  // Sums of costs carry the noise of binary fractions.
  return typeof value === 'number' && !Number.isInteger(value) ? String(Number(value.toPrecision(14))) : toJson(value);
}
