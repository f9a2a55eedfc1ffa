/** What every result says of the session that it comes from. */
export interface SessionLabel {
  readonly session_id: string;
  readonly source: string;
  readonly project: string | null;
  /** The session's title, or else the start of its first prompt. */
  readonly title: string | null;
}

/** Selects a `SessionLabel` from `_etl.sessions`. */
export const LABEL_COLUMNS = 'session_id, source, project, coalesce(title, opening) AS title';

export function labelOf({ session_id, source, project, title }: SessionLabel): SessionLabel {
  return { session_id, source, project, title };
}
