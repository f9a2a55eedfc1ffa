import type { EntryKind } from '../pipeline/kinds.js';
import type { Item } from '../pipeline/model.js';
import type { Batch } from '../pipeline/ports.js';

/** A finished step, as it was logged: not yet redacted. */
export interface LoggedStep extends Item {
  readonly id: string;
}

/** The kinds of step that a hook reacts to. */
export type WatchedKind = Extract<EntryKind, 'command' | 'compaction'>;

/** The log of a session that is running. Hooks have little time, so a long log is read only in part. */
export interface LiveLog {
  /** When the agent last wrote to it, in epoch milliseconds. */
  readonly writtenAt: number;
  /** The newest finished step of each kind. */
  latest(): Promise<Readonly<Record<WatchedKind, LoggedStep | null>>>;
  /** The session so far. Unless `isWhole`, its middle is missing. */
  read(): Promise<{ readonly batches: AsyncIterable<Batch>; readonly isWhole: boolean }>;
}

/** What hooks need from a running session, which is not in the archive yet. Ids are the agent's own. */
export interface LiveSessions {
  projectOf(roots: readonly string[], id: string): Promise<string | null>;
  /** One for each root that has a log of the session. */
  logsOf(roots: readonly string[], id: string): LiveLog[];
}
