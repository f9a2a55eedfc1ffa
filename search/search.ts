import { UserError } from '../pipeline/errors.js';
import type { Filter } from '../query/filter.js';
import type { Database } from '../sinks/duckdb/engine.js';
import { type Corpus, loadCorpus } from './index/corpus.js';
import { describeHits } from './rank/hits.js';
import { findOccurrences, type Occurrences } from './rank/occurrences.js';
import { type Evidence, rank } from './rank/rank.js';
import type { SearchResult } from './search-result.js';
import { namedDates } from './text/named-dates.js';
import { type Clause, loneWord, loosen, parseQuery } from './text/parse-query.js';

export const DEFAULT_HITS = 10;

/** With `plain`, the query is mere words, such as a prompt: it has no operators, and gets no suggestion. */
export async function search(
  db: Database,
  query: string,
  filter: Filter,
  limit: number = DEFAULT_HITS,
  { plain = false } = {},
): Promise<SearchResult> {
  if (!Number.isInteger(limit) || limit < 1) throw new UserError('The limit must be a whole number from 1.');
  const { clauses, excluded } = parseQuery(query, plain);
  if (clauses.length === 0) return { query, total: 0, hits: [], suggestion: null };

  const loading = loadCorpus(db, filter);
  const found = await findOccurrences(db, loading, [...clauses.map((clause) => clause.patterns), excluded]);
  const corpus = await loading;
  const dates = namedDates(query);
  const evidence = clauses.map((clause, n): Evidence => {
    const namesDate = dates.words.has(loneWord(clause)?.whole ?? ' ');
    return {
      occurrences: found[n] as Occurrences,
      need: clause.required ? 'required' : namesDate ? 'optional' : 'wanted',
    };
  });
  const absent = clauses.filter((_, n) => evidence[n]?.need === 'wanted' && found[n]?.documents.length === 0);
  evidence.push(...(await partsOfAbsentNames(db, corpus, absent)));

  const { total, sessions, entryScores } = rank(corpus, evidence, found.at(-1), dates.periods, limit);
  const hits = await describeHits(db, corpus, sessions, evidence, entryScores);
  const unknown = plain ? [] : absent.flatMap((clause) => loneWord(clause)?.whole ?? []);
  const suggestion =
    unknown.length > 0 ? await (await import('./rank/suggest.js')).suggest(db, corpus, query, unknown) : null;
  return { query, total, hits, suggestion };
}

/** A pasted path is often longer than the one that was logged. When it is nowhere whole, its words count. */
async function partsOfAbsentNames(db: Database, corpus: Corpus, absent: readonly Clause[]): Promise<Evidence[]> {
  const found = await findOccurrences(
    db,
    corpus,
    absent.flatMap(loosen).map((clause) => clause.patterns),
  );
  return found.map((occurrences) => ({ occurrences, need: 'wanted' }));
}
