import type { Layout } from '../../../pipeline/merge/layout.js';
import type { Database } from '../engine.js';

/** A session whose steps were copied from another archive. */
export interface Arrival {
  /** Its `session_no` there, and here. */
  readonly no: number;
  readonly newNo: number;
  readonly entryCount: number;
}

/** What the writer needs of the search index, which `search/` keeps in the same snapshot. */
export interface SearchIndex {
  /** Indexes a session anew. */
  put(sessionNo: number, title: string | undefined, layout: Layout): Promise<void>;
  /** Takes the words of these sessions from the index of the other archive, which has this release's version. */
  take(from: Database, arrivals: readonly Arrival[]): Promise<void>;
  /** Makes `finish` build the whole index again. */
  invalidate(): void;
  /** Makes `finish` take out the words of erased sessions, and those that any session had before it changed. */
  noteErasure(): void;
  /** Empties an index that is invalid, for a caller that will `put` every session. Returns whether it did. */
  restart(): Promise<boolean>;
  /** Call it when all sessions are stored. */
  finish(): Promise<void>;
  /** Makes the vectors, if there are any, follow their sessions. Call it when no session will change again. */
  settleVectors(): Promise<void>;
  close(): Promise<void>;
}
