import { messageOf, UserError } from '../../pipeline/errors.js';

// DuckDB's client gives an error no code, only its text. This is the one place that knows the wording.
const WORDING = {
  'out-of-memory': /Out of Memory|failed to pin block|(failed to|could not) allocate/i,
  locked: /Could not set lock|(held|open) in\s+.*\(PID \d+\)/,
  'not-a-database': /not a valid DuckDB database/,
  /** A table or column that a query names is not there. */
  'other-schema': /^(Catalog|Binder) Error/,
  /** A file cannot be read or written, or what it holds is damaged. */
  'bad-file': /^(IO|Serialization) Error/,
  /** A block fails its checksum. */
  corrupt: /Corrupt database file/,
  'cannot-write': /Could not (write|truncate|fsync)|No space left/i,
  'not-allowed': /read-only mode|disabled by configuration|Can only (delete from|update) base table|is not an table/,
} as const;

export function isDuckDbError(error: unknown, ...causes: readonly (keyof typeof WORDING)[]): boolean {
  // Node's errors, such as a worker's that ran out of memory, have a code.
  if (error instanceof UserError || (error instanceof Error && 'code' in error)) return false;
  return causes.some((cause) => WORDING[cause].test(messageOf(error)));
}

/** The program that holds a lock, where DuckDB could tell. */
export function lockHolder(error: unknown): string | undefined {
  return /(?:held|open) in\s+(.*\(PID \d+\)(?: by user [^\s.]+)?)/.exec(messageOf(error))?.[1];
}

/** The error as a person should read it. */
export function duckDbMessage(error: unknown): string {
  return messageOf(error).replace(/^Failed to extract statements: /, '');
}
