/** A session counts as live for this long after it has grown. */
export const ACTIVE_MS = 2 * 60_000;

/** Logs are read only for this long after somebody has asked for a session or the list. */
export const WANTED_MS = 15_000;

/** What a look at the stores has found. */
export interface LiveReport {
  /** Of the archive and the config file that it holds for. */
  readonly stamp: string;
  /** A small archive of the sessions that have `revisions`. Each has a new name, and whoever opens it removes it. */
  readonly file: string | null;
  /** For each session that differs from its archived copy, a text that changes when it does. */
  readonly revisions: Readonly<Record<string, string>>;
  /** When each live session last grew, in epoch milliseconds. */
  readonly activeAt: Readonly<Record<string, number>>;
  /** Null if a run has nothing to do. It stays the same until there is more. */
  readonly due: string | null;
  /** Why logs cannot be followed. */
  readonly fault: string | null;
}
