import type { SessionLabel } from '../sessions/results.js';
import type { Cost, PricesDate } from '../stats/results.js';

export interface DigestResult extends PricesDate {
  /** The first moment that counts, and the first that does not. Null where the period is open. */
  readonly from: string | null;
  readonly to: string | null;
  /** A project's branches lie together, and the one that was last worked on comes first. */
  readonly groups: readonly DigestGroup[];
  /** Where the period holds nothing: when the latest session that passes the other filters was active. */
  readonly last_active_at: string | null;
}

/** What was done on one branch of one project. Only steps inside the period count. */
export interface DigestGroup extends Cost {
  readonly project: string | null;
  readonly branch: string | null;
  /** Oldest first, as are the commits and the pull requests. */
  readonly sessions: readonly DigestSession[];
  readonly commits: readonly DigestCommit[];
  readonly pull_requests: readonly DigestPullRequest[];
  /** The project's own files, the most changed first. */
  readonly files: readonly DigestFile[];
  /** Checks whose last run failed, the latest first. */
  readonly failing: readonly DigestFailure[];
}

export interface DigestSession extends SessionLabel {
  /** Its first and last step in this group. */
  readonly started_at: string | null;
  readonly updated_at: string | null;
  /** The start of its first request here, if it began earlier or on another branch: its title is then about other work. */
  readonly asked: string | null;
}

/** The step that did it. */
export interface DigestPlace {
  readonly session_id: string;
  readonly entry_id: string;
  readonly seq: number;
}

export interface DigestCommit extends DigestPlace {
  /** The last hash that git printed for it. */
  readonly commit: string;
  readonly subject: string;
  readonly occurred_at: string | null;
}

export interface DigestPullRequest extends DigestPlace {
  readonly url: string;
  readonly title: string | null;
  readonly occurred_at: string | null;
}

export interface DigestFile {
  /** Relative to the project's root. */
  readonly path: string;
  readonly lines_added: number;
  readonly lines_removed: number;
}

export interface DigestFailure extends DigestPlace {
  readonly command: string;
  readonly error: string | null;
  /** A file was changed afterwards, so the check might pass. */
  readonly before_last_edit: boolean;
}
