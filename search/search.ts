import type { Database } from '../sinks/duckdb/engine.js';
import { type Corpus, loadCorpus, type Scope } from './index/corpus.js';
import { findOccurrences, type Occurrences } from './index/occurrences.js';
import { chooseExcerpts, type Excerpt } from './rank/excerpts.js';
import { type Evidence, type Ranked, rank } from './rank/rank.js';
import { namedDates } from './text/named-dates.js';
import { type Clause, loneWord, loosen, parseQuery } from './text/parse-query.js';

export interface FoundSession extends Omit<Ranked, 'session'> {
  readonly sessionNo: number;
  readonly excerpts: readonly Excerpt[];
}

export interface FoundSessions {
  readonly total: number;
  /** Best first, up to the limit. */
  readonly sessions: readonly FoundSession[];
  readonly suggestion: string | null;
}

/** Answers a query from the index alone. With `plain`, the query has no operators, and gets no suggestion. */
export async function findSessions(
  db: Database,
  query: string,
  scope: Scope,
  limit: number,
  plain: boolean,
): Promise<FoundSessions> {
  const { clauses, excluded } = parseQuery(query, plain);
  if (clauses.length === 0) return { total: 0, sessions: [], suggestion: null };

  const loading = loadCorpus(db, scope);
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
  const hits = sessions.map(({ session, ...ranked }) => ({
    ...ranked,
    sessionNo: corpus.sessionNos[session] as number,
    excerpts: chooseExcerpts(corpus, session, evidence, entryScores),
  }));
  const unknown = plain ? [] : absent.flatMap((clause) => loneWord(clause)?.whole ?? []);
  const suggestion =
    unknown.length > 0 ? await (await import('./rank/suggest.js')).suggest(db, corpus, query, unknown) : null;
  return { total, sessions: hits, suggestion };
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
