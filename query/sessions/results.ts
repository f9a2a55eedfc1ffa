import type { EntryKind } from '../../pipeline/kinds.js';
import type { Outcome } from '../../pipeline/model.js';
import type { Cost, EditTotals, PricesDate } from '../stats/results.js';

/** What every result says of the session that it comes from. */
export interface SessionLabel {
  readonly session_id: string;
  readonly source: string;
  readonly project: string | null;
  /** The session's title, or else the start of its first prompt. */
  readonly title: string | null;
}

/** Which entry of its session a result points at, and when that was. */
export type EntryMark = Pick<TranscriptEntry, 'entry_id' | 'seq' | 'occurred_at'>;

export interface ListedSession extends SessionLabel, Cost {
  readonly project_dir: string | null;
  readonly started_at: string | null;
  readonly updated_at: string | null;
  readonly entries: number;
  readonly prompts: number;
  readonly commands: number;
  readonly files_changed: number;
  readonly prompts_only: boolean;
}

export const LIST_ORDERS = ['updated', 'started', 'cost', 'size'] as const;

export type ListOrder = (typeof LIST_ORDERS)[number];

/** What `list --json` prints. */
export interface ListResult extends PricesDate {
  readonly sessions: readonly ListedSession[];
  /** More sessions match than the limit let through. */
  readonly more: boolean;
}

export interface TranscriptSession extends SessionLabel, Cost, PricesDate {
  readonly native_id: string;
  readonly project_dir: string | null;
  readonly ide: string | null;
  readonly agent: string | null;
  readonly agent_session_id: string | null;
  readonly model: string | null;
  readonly started_at: string | null;
  readonly updated_at: string | null;
  readonly entry_count: number;
  /** For a chat that was handed to an agent: that agent's own session, which stands for it in search and SQL. */
  readonly twin_id: string | null;
  readonly git_branch: string | null;
  /** The session that this one was forked from. The work that they share is in that one. */
  readonly forked_from: string | null;
  /** It is known only from an agent's prompt history. */
  readonly prompts_only: boolean;
}

/** The columns of the view `entries` that belong to the entry alone. */
export interface TranscriptEntry {
  readonly entry_id: string;
  readonly seq: number;
  readonly turn: number;
  readonly occurred_at: string | null;
  readonly time_is_exact: boolean;
  readonly kind: EntryKind;
  readonly text: string | null;
  readonly output: string | null;
  readonly summary: string | null;
  readonly status: string | null;
  readonly exit_code: number | null;
  readonly tool: string | null;
  readonly path: string | null;
  readonly diff: string | null;
  /** False if the diff's line numbers may not be those of the file. */
  readonly diff_is_placed: boolean;
  readonly lines_added: number | null;
  readonly lines_removed: number | null;
  readonly subagent: string | null;
  readonly generated: boolean;
  readonly truncated: boolean;
  readonly removed_at_source: boolean;
  readonly git_branch: string | null;
  /** Null but for a command. */
  readonly outcome: Outcome | null;
  /** For a failed command, the line of its output that best names the cause. */
  readonly error: string | null;
  /** A command that the person ran, such as one after `!`. */
  readonly by_person: boolean;
}

/** What `show --json` prints. */
export interface Transcript {
  readonly session: TranscriptSession;
  readonly entries: readonly TranscriptEntry[];
  /** The `from` of the next page; null on the last. */
  readonly next: number | null;
}

/** A prompt that says nothing by itself, such as "1" or "yes". */
export interface Reply {
  /** What the agent had asked, with the choice that the reply names. */
  readonly question: string;
  readonly text: string;
}

/** `lines`: its edits hold them. `hash`: its command printed the commit's hash. `message`: it committed with that subject, at that time. */
export type Evidence = 'lines' | 'hash' | 'message';

/** What one session did with the file. The entry and the time are those of its first edit, else proposal, else read. */
export interface FileHistory extends SessionLabel, EntryMark, EditTotals {
  /** The files that matched, by the names that they had then. */
  readonly paths: readonly string[];
  /** Patches that an answer only offered. They are in none of the other figures. */
  readonly proposals: number;
  /** Views and attachments. */
  readonly reads: number;
  /** The kinds of edit: `create`, `modify`, `rename`, `delete`. */
  readonly changes: readonly string[];
  /** The start of each prompt that led to an edit, else to a proposal, else to a read: the first three. */
  readonly asked: readonly string[];
  /** Only if a bare reply set some of that work going. `asked` is the prompt that it followed. */
  readonly replies?: readonly (Reply & { readonly asked: string })[];
  /** Only for a line: what ties the session to it. */
  readonly evidence?: readonly Evidence[];
}

/** What `blame --json` prints. */
export interface BlameResult {
  /** The path that was looked for: in full, if it led to a file from the current folder. */
  readonly path: string;
  readonly sessions: readonly FileHistory[];
  /** Only if a line was named and could not be read: the cause. The sessions are then those of the whole file. */
  readonly line_ignored?: string;
}
