import type { EntryMark, Evidence, Reply, SessionLabel } from '../sessions/results.js';
import type { Cost, PricesDate } from '../stats/results.js';

/** Lines that were added or removed. Those too short to tell apart, and those only moved or reformatted, do not count. */
export interface LineCounts {
  readonly lines: number;
  /** Those that a session wrote. */
  readonly lines_matched: number;
}

/** For a target of lines, the counts are of those lines alone. */
export interface WhyCommit extends LineCounts {
  readonly commit: string;
  readonly subject: string;
  readonly authored_at: string;
  readonly session_ids: readonly string[];
}

/** A turn that wrote some of the lines. It points at the edit that wrote most of them, or else at the commit's command. */
export interface WhyTurn extends EntryMark {
  /** The start of the prompt. For a bare "1" or "yes", it is the last prompt that says more, and `reply` has the rest. */
  readonly asked: string | null;
  readonly reply: Reply | null;
  /** What the agent said or thought before that entry. */
  readonly reason: string | null;
  /** The start of its last words in the turn, unless they are the reason. */
  readonly answer: string | null;
  readonly lines: number;
  /** As the repository names them. */
  readonly paths: readonly string[];
}

/** The cost is that of its `turns`, whatever else they did. */
export interface WhySession extends SessionLabel, Cost {
  readonly lines: number;
  readonly evidence: readonly Evidence[];
  /** In order. */
  readonly turns: readonly WhyTurn[];
}

/** What `why --json` prints. */
export interface WhyResult extends LineCounts, PricesDate {
  readonly target: string;
  /** A merge that no session made is the range of the commits that it brought in. */
  readonly kind: 'commit' | 'range' | 'lines';
  /** Oldest first. Lines that are not committed are in none. */
  readonly commits: readonly WhyCommit[];
  /** Most lines first. */
  readonly sessions: readonly WhySession[];
  /** The limit cut the sessions. The counts of lines are of all of them. */
  readonly more: boolean;
  /** The files with lines that no session wrote, most first. */
  readonly unmatched: readonly { readonly path: string; readonly lines: number }[];
}
