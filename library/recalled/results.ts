export interface RecalledNote {
  readonly told_at: string;
  /** The agent that was told. */
  readonly source: string;
  /** Null if the payload named no session. */
  readonly session_id: string | null;
  /** Null while the session is not in the archive. */
  readonly title: string | null;
  /** The agent's id for the sub-agent that was told. */
  readonly subagent: string | null;
  /** The agent's event, or our command. */
  readonly hook: string;
  /** `digest`, `prompt`, `command`, `file`, `fix` or `compaction`. */
  readonly kind: string | null;
  readonly bytes: number;
  /** The sessions that it named, of those that are still in the archive. */
  readonly cites: { readonly session_id: string; readonly title: string | null }[];
}

export interface RecalledResult {
  /** Latest first. */
  readonly notes: RecalledNote[];
  /** Of all notes that the filters let through, also those past the limit. */
  readonly total: number;
  readonly total_bytes: number;
}
