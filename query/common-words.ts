import { loadCorpus } from '../search/index/corpus.js';
import { BULK } from '../search/index/documents.js';
import { findOccurrences } from '../search/index/occurrences.js';
import { onePattern } from '../search/text/parse-query.js';
import type { Database } from '../sinks/duckdb/engine.js';
import type { Filter } from './filter.js';
import { indexScopeOf } from './search.js';

/** One piece of work can take this many sessions, however few there are. */
const FEW_SESSIONS = 4;
const FEW_SHARE = 0.05;

/** Those of the words that more than a few sessions use. What programs printed does not count. */
export async function commonWords(db: Database, words: readonly string[], filter: Filter): Promise<string[]> {
  const corpus = await loadCorpus(db, await indexScopeOf(db, filter));
  const { documents, entryOf, sessionOf, sessionNos } = corpus;
  if (sessionNos.length <= FEW_SESSIONS) return [];
  const patterns = words.map((word) => onePattern(word, false, false));
  const found = await findOccurrences(db, corpus, patterns);
  return words.filter((_, n) => {
    const said = found[n]?.documents.filter((document) => ((documents.field[document] as number) & BULK) === 0);
    const sessions = new Set(said?.map((document) => sessionOf[entryOf[document] as number] as number));
    return sessions.size > Math.max(FEW_SESSIONS, FEW_SHARE * sessionNos.length);
  });
}
