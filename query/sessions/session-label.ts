import type { SessionLabel } from './results.js';

/** Selects a `SessionLabel` from `_etl.sessions`. */
export const LABEL_COLUMNS = 'session_id, source, project, coalesce(title, opening) AS title';

export function labelOf({ session_id, source, project, title }: SessionLabel): SessionLabel {
  return { session_id, source, project, title };
}
