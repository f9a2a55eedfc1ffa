/** More constants than this are slow to plan. */
const MOST_CONSTANTS = 200;

/**
 * A condition: the row is of one of these sessions. DuckDB uses `IN` to skip row groups by their range, but applies it
 * only after it has unpacked the others. It applies `list_contains` before, so a group without such a row costs nothing.
 */
export function amongSessions(sessionNos: Iterable<number>): string {
  const numbers = [...new Set(sessionNos)];
  if (numbers.length === 0) return 'false';
  const list = numbers.join();
  if (numbers.length > MOST_CONSTANTS) return `session_no IN (SELECT unnest(string_split('${list}', ','))::INTEGER)`;
  return `(session_no IN (${list}) AND list_contains([${list}], session_no))`;
}
