import type { SearchMatch } from '../search/match.js';
import type { FilterOptions } from './filter-options.js';
import type { SessionLabel } from './sessions/results.js';

export interface SearchOptions extends FilterOptions {
  /** At most this many hits. The default is 10. */
  readonly limit?: number | undefined;
  /** With false, the ranking goes by words alone, also where `install meaning` has been run. */
  readonly meaning?: boolean | undefined;
  /** Is told what to do if the model is damaged or has gone. The search goes on by words. */
  readonly onWarning?: ((sentence: string) => void) | undefined;
  /** @internal The query is mere words, such as a prompt: it has no operators, and gets no suggestion. */
  readonly plain?: boolean;
}

/** What `search --json` prints. */
export interface SearchResult {
  readonly query: string;
  /** All sessions that match, also those past the limit and the partial ones. */
  readonly total: number;
  /** How many of those match without a corrected word, a split name or a loosened phrase. With 0, `search` exits 1. */
  readonly total_as_typed: number;
  /** The ranking used meaning as well as words. */
  readonly meaning: boolean;
  readonly hits: readonly SearchHit[];
  /** The query with each likely slip replaced by a similar word that some session has. Null if there is none. */
  readonly suggestion: string | null;
  /** The query with those of the corrections that were clear. They were searched for too. Null if there were none. */
  readonly corrected: string | null;
}

export interface SearchHit extends SessionLabel {
  readonly updated_at: string | null;
  /** Compares hits of one search only. */
  readonly score: number;
  /** The session lacks some of the words. */
  readonly partial: boolean;
  /** What made it a hit: the words as `typed`, a `correction` of one, its `meaning` alone, or the session's `id`. */
  readonly found_by: 'typed' | 'correction' | 'meaning' | 'id';
  /** The share of the query's weight that the session holds, from 0 to 1. Rare words weigh more. */
  readonly coverage: number;
  /** The entries that match best, best first. Empty when only the title or the id matches. */
  readonly matches: readonly SearchMatch[];
}
