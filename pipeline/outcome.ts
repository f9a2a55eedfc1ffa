import type { Content, Entry, Outcome } from './model.js';

type Ended = Partial<Pick<Entry, 'status' | 'exitCode' | 'verdict'>>;

/** Some logs have no exit codes, so the status counts too, and any sign of failure wins. A refused step never ran. */
export function outcomeOf({ status, exitCode, verdict }: Ended): Outcome {
  if (verdict) return verdict;
  if (status === 'refused') return 'unknown';
  if (status === 'failed' || (exitCode ?? 0) !== 0) return 'failed';
  return exitCode === 0 || status === 'completed' ? 'passed' : 'unknown';
}

/** `outcomeOf` by the status and the exit code alone, for the exports of earlier releases. */
export const LOGGED_OUTCOME_SQL = `CASE
  WHEN status = 'refused' THEN 'unknown'
  WHEN status = 'failed' OR exit_code <> 0 THEN 'failed'
  WHEN exit_code = 0 OR status = 'completed' THEN 'passed'
  ELSE 'unknown' END`;

/** `outcomeOf` for the stored steps. */
export const OUTCOME_SQL = `coalesce(verdict, ${LOGGED_OUTCOME_SQL})`;

/** Whether an entry is an edit that changed its file. Some logs give an edit no status. */
export function isMadeEdit({ kind, status }: Pick<Content, 'kind' | 'status'>): boolean {
  return kind === 'edit' && (status ?? 'completed') === 'completed';
}

/** `isMadeEdit` for SQL. */
export const IS_MADE_EDIT = "(kind = 'edit' AND coalesce(status, 'completed') = 'completed')";

/** A command that was not refused. Earlier releases stored a refusal as a failure, or under the log's own word. */
export const IS_RUN = `(kind = 'command'
  AND NOT (outcome = 'unknown' AND coalesce(status, '') IN ('refused', 'failed', 'rejected', 'declined')))`;
