/** What one query of the viewer may take. `deja-etl sql` has none of these limits. */
export const SQL_LIMITS = {
  seconds: 30,
  rows: 10_000,
  /** Of the result, as JSON. */
  characters: 16_000_000,
  memoryMib: 1024,
  atOnce: 4,
} as const;
