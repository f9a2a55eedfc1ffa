/** Parameters `$name0`, `$name1` and so on. DuckDB searches for a constant much faster than for the items of a list. */
export function numbered(name: string, values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value, n) => [name + n, value]));
}
