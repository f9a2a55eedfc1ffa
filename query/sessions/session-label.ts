import type { SessionLabel } from './results.js';

/** A session's title, or else the start of its first prompt. */
export const TITLE = 'coalesce(title, opening)';

/** Selects a `SessionLabel` from `_etl.sessions`. */
export const LABEL_COLUMNS = `session_id, source, project, ${TITLE} AS title`;

export function labelOf({ session_id, source, project, title }: SessionLabel): SessionLabel {
  return { session_id, source, project, title };
}
