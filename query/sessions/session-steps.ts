/** A condition: the step ran to its end. Logs often give an edit no status, and only record one that was made. */
export const WORKED = "(outcome = 'passed' OR (outcome = 'unknown' AND kind = 'edit' AND status IS NULL))";

/** A condition: the step changed a file. */
export const IS_MADE_EDIT = `kind = 'edit' AND ${WORKED}`;

/** A condition: the step is what the assistant said in answer. */
export const IS_ANSWER = "kind IN ('answer', 'result')";

/** Selects the lines that the edits in a group of steps added and removed. */
export const LINE_TOTALS = `
  coalesce(sum(lines_added) FILTER (kind = 'edit'), 0) AS lines_added,
  coalesce(sum(lines_removed) FILTER (kind = 'edit'), 0) AS lines_removed`;

/**
 * A subquery over the steps of a few sessions, at least one. DuckDB applies `IN (…)` after it has
 * decompressed a whole row group, but an equality before, so each session gets a scan of its own.
 */
export function stepsOf(sessionNos: readonly number[], condition = 'true'): string {
  const scans = sessionNos.map((no) => `FROM _etl.own_steps WHERE session_no = ${no} AND ${condition}`);
  return `(${scans.join(' UNION ALL ')})`;
}

/** A subquery over some entries of a session, at least one. The range lets DuckDB skip row groups. */
export function entriesOf(sessionNo: number, seqs: readonly number[]): string {
  const sorted = seqs.toSorted((a, b) => a - b);
  const among = `seq IN (SELECT unnest(string_split('${sorted.join()}', ','))::INTEGER)`;
  return `(FROM ${stepsOf([sessionNo], `seq BETWEEN ${sorted[0]} AND ${sorted.at(-1)}`)} WHERE ${among})`;
}

/** Numbers steps in pieces of 8 MB. DuckDB keeps much of the text that a query unpacks, so each piece gets a query of its own. */
export const PIECE = 'floor(sum(revision_size) OVER (ORDER BY session_no, seq) / 8e6)';
