import type { Layout } from '../../../pipeline/merge/layout.js';
import type { Database } from '../engine.js';

/** What the writer needs of the search index, which `search/` keeps in the same snapshot. */
export interface SearchIndex {
  /** Indexes a session anew. */
  put(sessionNo: number, title: string | undefined, layout: Layout): Promise<void>;
  /** Makes `finish` build the whole index again. */
  invalidate(): void;
  /** Says that few sessions, if any, will follow. */
  expectNoMore(): void;
  /** Call it when all sessions are stored. */
  finish(): Promise<void>;
  close(): Promise<void>;
}

/** `version` is that of the stored index. A new archive has none. */
export type OpenIndex = (db: Database, version: string | undefined, signal?: AbortSignal) => Promise<SearchIndex>;
