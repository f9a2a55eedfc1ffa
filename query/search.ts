import { loadCorpus, type Scope } from '../search/index/corpus.js';
import type { Fusion } from '../search/meaning/fusion.js';
import type { Meaning } from '../search/meaning/meaning.js';
import { lookUp } from '../search/rank/evidence.js';
import { chooseExcerpts, type Excerpt } from '../search/rank/excerpts.js';
import { readMatches } from '../search/rank/matches.js';
import { type Ranking, rank } from '../search/rank/rank.js';
import { parseQuery } from '../search/text/parse-query.js';
import { amongSessions } from '../sinks/duckdb/among-sessions.js';
import type { Database } from '../sinks/duckdb/engine.js';
import { type Filter, filterSql } from './filter.js';
import { entriesElsewhere } from './filter-branches.js';
import type { SearchHit, SearchResult } from './search-result.js';
import type { SessionLabel } from './sessions/results.js';
import { LABEL_COLUMNS } from './sessions/session-label.js';

type Heading = SessionLabel & Pick<SearchHit, 'updated_at'>;

interface Manner {
  /** The query is mere words, such as a prompt: it has no operators, and nothing is corrected or loosened. */
  readonly plain?: boolean | undefined;
  /** Without it, or if it gives nothing, the ranking goes by words alone. */
  readonly openMeaning?: (() => Promise<Meaning | undefined>) | undefined;
}

export async function search(
  db: Database,
  query: string,
  filter: Filter,
  limit: number,
  { plain = false, openMeaning }: Manner = {},
): Promise<SearchResult> {
  const scope = await indexScopeOf(db, filter);
  const parsed = parseQuery(query, plain);
  if (parsed.clauses.length === 0)
    return { query, total: 0, total_as_typed: 0, meaning: false, hits: [], suggestion: null, corrected: null };

  const loading = loadCorpus(db, scope);
  // The model loads, and vectors are compared, while DuckDB's threads read the index.
  const [looking, opening] = [lookUp(db, loading, parsed), openMeaning?.()];
  const beginning = Promise.all([opening, loading]).then(([meaning, corpus]) => meaning?.begin(corpus, parsed));
  const [lookup, corpus, meaning, join] = await Promise.all([looking, loading, opening, beginning]);
  const byWords = (count: number, also?: readonly number[]): Ranking => rank(corpus, parsed, lookup, count, also);
  const fusion =
    lookup.named === undefined ? await join?.(lookup.corrected ?? lookup.wording, byWords, limit) : undefined;
  const { total, totalAsTyped, sessions: ranked, entryScores }: Fusion = fusion ?? byWords(limit);
  const sessions = ranked.slice(0, limit).map(({ session, place, ...standing }) => {
    const sessionNo = corpus.sessionNos[session] as number;
    const excerpts = chooseExcerpts(corpus, session, lookup.evidence, entryScores);
    return { ...standing, sessionNo, excerpts: withFirst(place && meaning?.excerptAt(sessionNo, place), excerpts) };
  });
  const excerpts = sessions.flatMap((session) => session.excerpts);
  const [matches, headings] = await Promise.all([readMatches(db, excerpts), readHeadings(db, sessions)]);
  const hits = sessions.map(({ sessionNo, score, partial, foundBy, coverage, excerpts }) => ({
    ...(headings.get(sessionNo) as Heading),
    score: Number(score.toPrecision(6)),
    partial,
    found_by: foundBy,
    coverage: Number(coverage.toFixed(3)),
    matches: excerpts.flatMap((excerpt) => matches.get(excerpt) ?? []),
  }));
  return {
    query,
    total,
    total_as_typed: totalAsTyped,
    meaning: fusion !== undefined,
    hits,
    suggestion: lookup.suggestion,
    corrected: lookup.corrected,
  };
}

/** Where the nearest passage's entry also has some of the words, their snippet is the one that is shown. */
function withFirst(nearest: Excerpt | undefined, excerpts: readonly Excerpt[]): readonly Excerpt[] {
  if (!nearest) return excerpts;
  const first = excerpts.find(({ seq }) => seq === nearest.seq) ?? nearest;
  return [first, ...excerpts.filter((excerpt) => excerpt !== first).slice(0, 2)];
}

/** A filter, as the search index takes it. */
export async function indexScopeOf(db: Database, filter: Filter): Promise<Scope> {
  const { session, parameters } = await filterSql(db, filter);
  const untitled = filter.withoutTitles?.map(({ session_no }) => session_no) ?? [];
  const { kinds, from, to, branches } = filter;
  return {
    sessionCondition: session,
    parameters,
    untitled,
    leftOut: await entriesElsewhere(db, branches),
    kinds,
    from,
    to,
  };
}

async function readHeadings(db: Database, sessions: readonly { sessionNo: number }[]): Promise<Map<number, Heading>> {
  if (sessions.length === 0) return new Map();
  const rows = await db.rowsApart<Heading & { session_no: number }>(`
    SELECT session_no, ${LABEL_COLUMNS}, updated_at
    FROM _etl.shown_sessions WHERE ${amongSessions(sessions.map(({ sessionNo }) => sessionNo))}`);
  return new Map(rows.map(({ session_no, ...heading }) => [session_no, heading]));
}
