import type { EntryKind } from '../pipeline/kinds.js';
import type { Item } from '../pipeline/model.js';
import type { Batch } from '../pipeline/ports.js';
import type { Environment } from './environment.js';
import type { Caller } from './hook-events.js';

/** A finished step, as it was logged: not yet redacted. */
export interface LoggedStep extends Item {
  readonly id: string;
}

/** The kinds of step that a hook reacts to. */
export type WatchedKind = Extract<EntryKind, 'command' | 'compaction'>;

export interface Watch {
  /** A bookmark from an earlier look at the log. Without one that fits, the log's whole end is searched. */
  readonly since?: string | null;
  /** Whether this command line has passed if it exits with 0. Such a command need not be decoded or given. */
  readonly isBelieved?: (line: string) => boolean;
}

/** The newest finished step of each kind, unless an earlier look has settled it. */
export interface LatestSteps extends Readonly<Record<WatchedKind, LoggedStep | null>> {
  /** Where the next look goes on. The steps of the `open` kinds are given again, until newer ones are logged. */
  bookmark(open: readonly WatchedKind[]): string;
}

/** The log of a session that is running. Hooks have little time, so a long log is read only in part. */
export interface FollowedLog {
  readonly path: string;
  /** When the agent last wrote to it, in epoch milliseconds. */
  readonly writtenAt: number;
  latest(watch?: Watch): Promise<LatestSteps>;
}

export interface LiveLog extends FollowedLog {
  /** Whether the last turn that it holds is over. */
  hasTurnEnded(): boolean;
}

/** Finds the running sessions of an agent whose payloads say too little. Ids are the agent's own. */
export interface LiveSessions<Log = LiveLog> {
  readonly source: string;
  defaultRoots(env: Environment): string[];
  projectOf(roots: readonly string[], id: string): Promise<string | null>;
  /** One for each root that has a log of the session. */
  logsOf(roots: readonly string[], id: string): Log[];
}

/** A session so far. Unless `isWhole`, its middle is missing. */
export interface SessionSoFar {
  readonly batches: AsyncIterable<Batch> | Iterable<Batch>;
  readonly isWhole: boolean;
}

/** What hooks need from the agent's own log of a running session, which is not in the archive yet. */
export interface RunningSessions {
  /** Null if it has no log. */
  read(caller: Caller, env: Environment): SessionSoFar | null;
  /** The agent's ids for the sessions that it was forked or resumed from. */
  originsOf?(caller: Caller): string[];
}
