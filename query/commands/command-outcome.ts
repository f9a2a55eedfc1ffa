// Some logs have no exit codes, so the status has to stand in. Both are conditions over `_etl.steps`, and never NULL.

export const FAILED = "coalesce(exit_code <> 0, status = 'failed', false)";

/** It ran to its end, and nothing says that it failed. */
export const WORKED = "coalesce(exit_code = 0, status = 'completed', true)";
