import type { Content } from './model.js';

type Ended = Partial<Pick<Content, 'status' | 'exitCode'>>;

/** How a command ended. Some logs have no exit codes, so the status counts too, and any sign of failure wins. */
export type Outcome = 'passed' | 'failed' | 'unknown';

/** A step that was refused never ran, so it neither passed nor failed. */
export function outcomeOf({ status, exitCode }: Ended): Outcome {
  if (status === 'refused') return 'unknown';
  if (status === 'failed' || (exitCode ?? 0) !== 0) return 'failed';
  return exitCode === 0 || status === 'completed' ? 'passed' : 'unknown';
}

/** `outcomeOf` for the views. */
export const OUTCOME_SQL = `CASE
  WHEN status = 'refused' THEN 'unknown'
  WHEN status = 'failed' OR exit_code <> 0 THEN 'failed'
  WHEN exit_code = 0 OR status = 'completed' THEN 'passed'
  ELSE 'unknown' END`;

/** Whether an entry is an edit that changed its file. Some logs give an edit no status. */
export function isMadeEdit({ kind, status }: Pick<Content, 'kind' | 'status'>): boolean {
  return kind === 'edit' && (status ?? 'completed') === 'completed';
}

/** `isMadeEdit` for SQL. */
export const IS_MADE_EDIT = "(kind = 'edit' AND coalesce(status, 'completed') = 'completed')";

/** A command that was not refused. */
export const IS_RUN = "(kind = 'command' AND status IS DISTINCT FROM 'refused')";
