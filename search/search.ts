import type { Database } from '../sinks/duckdb/engine.js';
import { loadCorpus, type Scope } from './index/corpus.js';
import { lookUp } from './rank/evidence.js';
import { chooseExcerpts, type Excerpt } from './rank/excerpts.js';
import { type Ranked, type Ranking, rank } from './rank/rank.js';
import { parseQuery } from './text/parse-query.js';

interface FoundSession extends Omit<Ranked, 'session'> {
  readonly sessionNo: number;
  readonly excerpts: readonly Excerpt[];
}

interface FoundSessions extends Pick<Ranking, 'total' | 'totalAsTyped'> {
  /** Best first, up to the limit. */
  readonly sessions: readonly FoundSession[];
  readonly suggestion: string | null;
  readonly corrected: string | null;
}

/** Answers a query from the index alone. With `plain`, the query has no operators, and only what it says is looked up. */
export async function findSessions(
  db: Database,
  text: string,
  scope: Scope,
  limit: number,
  plain: boolean,
): Promise<FoundSessions> {
  const query = parseQuery(text, plain);
  if (query.clauses.length === 0) return { total: 0, totalAsTyped: 0, sessions: [], suggestion: null, corrected: null };

  const loading = loadCorpus(db, scope);
  const lookup = await lookUp(db, loading, query);
  const corpus = await loading;
  const { total, totalAsTyped, sessions: ranked, entryScores } = rank(corpus, query, lookup, limit);
  const sessions = ranked.map(({ session, ...standing }) => ({
    ...standing,
    sessionNo: corpus.sessionNos[session] as number,
    excerpts: chooseExcerpts(corpus, session, lookup.evidence, entryScores),
  }));
  return { total, totalAsTyped, sessions, suggestion: lookup.suggestion, corrected: lookup.corrected };
}
