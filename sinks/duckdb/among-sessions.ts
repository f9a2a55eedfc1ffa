/** Of more sessions, most row groups have a row, and the second test only costs time. */
const FEW = 50;

/**
 * A condition: the row is of one of these sessions. DuckDB uses `IN` with constants to skip row groups by their range,
 * but applies it only after it has unpacked the others. It applies `list_contains` before.
 */
export function amongSessions(sessionNos: Iterable<number>): string {
  const numbers = [...new Set(sessionNos)];
  if (numbers.length === 0) return 'false';
  const among = `session_no IN (${numbers})`;
  return numbers.length > FEW ? among : `(${among} AND list_contains([${numbers}], session_no))`;
}
