import type { Content } from './model.js';

/** How a command ended. Some logs have no exit codes, so the status counts too, and any sign of failure wins. */
export type Outcome = 'passed' | 'failed' | 'unknown';

export function outcomeOf({ status, exitCode }: Partial<Pick<Content, 'status' | 'exitCode'>>): Outcome {
  if (status === 'failed' || (exitCode ?? 0) !== 0) return 'failed';
  return exitCode === 0 || status === 'completed' ? 'passed' : 'unknown';
}

/** `outcomeOf` for the views. */
export const OUTCOME_SQL = `CASE
  WHEN status = 'failed' OR exit_code <> 0 THEN 'failed'
  WHEN exit_code = 0 OR status = 'completed' THEN 'passed'
  ELSE 'unknown' END`;
