import { hasTraitsSql } from '../../pipeline/kinds.js';
import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';

/** A condition: the step ran to its end. */
export const WORKED = `(outcome = 'passed' OR ${IS_MADE_EDIT})`;

/** A condition: the step changed, read or offered to change a file, and did not just try to. */
export const TOUCHED_FILE = `path IS NOT NULL AND (${IS_MADE_EDIT}
  OR (kind <> 'edit' AND outcome <> 'failed' AND coalesce(status, '') NOT IN ('refused', 'cancelled', 'canceled', 'rejected')))`;

/** Selects the outcome of a command, and null for any other step. */
export const COMMAND_OUTCOME = "CASE WHEN kind = 'command' THEN outcome END AS outcome";

/** A condition: the person typed this prompt, or it opens the session, as a plan that they approved does. */
export const IS_REQUEST = "(kind = 'prompt' AND (NOT generated OR (turn = 1 AND subagent IS NULL)))";

export const IS_ANSWER = hasTraitsSql('answer');

/** Selects how many edits a group of steps made, and the lines that they added and removed. */
export const EDIT_TOTALS = `
  count(*) FILTER (${IS_MADE_EDIT}) AS edits,
  coalesce(sum(lines_added) FILTER (${IS_MADE_EDIT}), 0) AS lines_added,
  coalesce(sum(lines_removed) FILTER (${IS_MADE_EDIT}), 0) AS lines_removed`;

/** A subquery over the steps of some sessions. */
export function stepsOf(sessionNos: Iterable<number>, condition = 'true'): string {
  return `(FROM _etl.own_steps WHERE ${amongSessions(sessionNos)} AND ${condition})`;
}

/** A subquery over some entries of a session, at least one. The range lets DuckDB skip row groups. */
export function entriesOf(sessionNo: number, seqs: readonly number[]): string {
  const sorted = seqs.toSorted((a, b) => a - b);
  const among = `seq IN (SELECT unnest(string_split('${sorted.join()}', ','))::INTEGER)`;
  return `(FROM ${stepsOf([sessionNo], `seq BETWEEN ${sorted[0]} AND ${sorted.at(-1)}`)} WHERE ${among})`;
}

/** Numbers steps in pieces of 8 MB. DuckDB keeps much of the text that a query unpacks, so each piece gets a query of its own. */
export const PIECE = 'floor(sum(revision_size) OVER (ORDER BY session_no, seq) / 8e6)';
