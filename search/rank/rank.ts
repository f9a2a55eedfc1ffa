import type { Corpus } from '../index/corpus.js';
import { firstAtLeast } from '../index/stretches.js';
import { partsIn, type Query } from '../text/parse-query.js';
import { type ScoredClause, scoreSessions } from './bm25.js';
import type { QueryEvidence } from './evidence.js';
import { addBestPassages } from './passages.js';
import { runShares } from './runs.js';
import { addPeriod, openingShare } from './signals.js';

/** A query of at most this many words is a list of keywords. */
const KEYWORDS = 3;
/** Passages are scored in this many of the best sessions, so that common words cost little more than rare ones. */
const SHORTLIST = 100;

// What each signal adds at most, where the best BM25 score is 1.
const RUN_WEIGHT = 2;
const OPENING_WEIGHT = 0.25;
/** More than all else together, so that a session with every keyword comes before any without. */
const KEYWORDS_WEIGHT = 4;

export interface Ranked {
  /** In the corpus's numbering. */
  readonly session: number;
  readonly score: number;
  /** The part of `score` that is for having every keyword, or the query's words in a row. */
  readonly exactness: number;
  /** The BM25 score of its conversation alone, where the best session has 1. `score` includes it. */
  readonly conversation: number;
  readonly foundBy: 'typed' | 'correction';
  readonly partial: boolean;
  readonly coverage: number;
}

export interface Ranking {
  readonly total: number;
  /** How many of those match without a correction, a split name or a loosened phrase. */
  readonly totalAsTyped: number;
  /** Best first, up to the limit. */
  readonly sessions: readonly Ranked[];
  /** Whether a session has any of the words, and so counts in `total`. */
  isFound(session: number): boolean;
  /** Whether a session has the quoted phrases, and nothing that follows NOT. */
  admits(session: number): boolean;
  /** By entry, for choosing what to show of a session. */
  readonly entryScores: Float64Array;
}

/** Orders the sessions that match. */
export function rank(corpus: Corpus, query: Query, lookup: QueryEvidence, limit: number): Ranking {
  const { evidence, excluded, corrected } = lookup;
  const { sessionNos, sessionOf } = corpus;
  const clauses = evidence.map((each) => ({ ...each, ...scoreSessions(corpus, each.occurrences) }));
  const required = tally(corpus, clauses, ({ need }) => Number(need === 'required'));
  const wanted = tally(corpus, clauses, ({ need }) => Number(need === 'wanted'));
  const typed = tally(corpus, clauses, ({ guessed }) => Number(!guessed));
  const weight = tally(corpus, clauses, ({ need, idf }) => (need === 'optional' ? 0 : idf));
  const replaced = clauses.filter(({ need }) => need === 'replaced');

  const bm25 = sumScores(corpus, clauses);
  const ruledOut = new Set(scoreSessions(corpus, excluded).sessions);
  const admits = (session: number): boolean => required.held[session] === required.all && !ruledOut.has(session);
  const found = [...sessionNos.keys()].filter((session) => bm25[session] !== 0 && admits(session));
  for (const period of query.dates.periods) addPeriod(bm25, corpus, period);

  const bonuses = new Float64Array(sessionNos.length);
  const runs = runShares(corpus, query.plain ? [] : partsIn(corrected ?? query.text), clauses);
  // Squared, since any text has a pair of the query's words here and there.
  const runBonus = (share: number): number => RUN_WEIGHT * share ** 2;
  runs.forEach((share, entry) => {
    const session = sessionOf[entry] as number;
    bonuses[session] = Math.max(bonuses[session] as number, runBonus(share));
  });
  // Whoever types a few words means them all. In a whole question, some words are bound to be beside the point.
  const hasAll = (session: number): boolean => wanted.held[session] === wanted.all;
  if (wanted.all <= KEYWORDS)
    for (const session of found.filter(hasAll)) (bonuses[session] as number) += KEYWORDS_WEIGHT;

  const exactness = bonuses.slice();
  const scores = new Float64Array(sessionNos.length);
  const bestFirst = (sessions: number[]): number[] => {
    const best = sessions.reduce((most, session) => Math.max(most, bm25[session] as number), 0);
    for (const session of sessions) scores[session] = (bm25[session] as number) / best + (bonuses[session] as number);
    // Of equals, the one that was archived later comes first.
    return sessions.sort(
      (a, b) => (scores[b] as number) - (scores[a] as number) || (sessionNos[b] as number) - (sessionNos[a] as number),
    );
  };
  const shortlist = bestFirst([...found]).slice(0, Math.max(SHORTLIST, limit));
  const present = clauses.filter(({ sessions }) => sessions.length > 0);
  const entryScores = addBestPassages(bm25, corpus, shortlist, present);
  runs.forEach((share, entry) => {
    (entryScores[entry] as number) += runBonus(share) * (bm25[sessionOf[entry] as number] as number);
  });
  for (const session of shortlist)
    (bonuses[session] as number) += OPENING_WEIGHT * openingShare(corpus, session, present);

  const isLoosened = replaced.some(({ clause }) => clause.required);
  return {
    total: found.length,
    totalAsTyped: isLoosened ? 0 : found.filter((session) => typed.held[session] !== 0).length,
    sessions: bestFirst(shortlist)
      .slice(0, limit)
      .map((session) => ({
        session,
        score: scores[session] as number,
        exactness: exactness[session] as number,
        conversation: 0,
        foundBy: typed.held[session] === 0 && corrected !== null ? 'correction' : 'typed',
        partial: replaced.length > 0 || !hasAll(session),
        coverage: weight.all === 0 ? 1 : (weight.held[session] as number) / weight.all,
      })),
    isFound: (session) => found[firstAtLeast(found, session)] === session,
    admits,
    entryScores,
  };
}

/** The sum of `amountOf` over the clauses that each session holds, and over all clauses. */
function tally(
  { sessionNos }: Corpus,
  clauses: readonly ScoredClause[],
  amountOf: (clause: ScoredClause) => number,
): { held: Float64Array; all: number } {
  const held = new Float64Array(sessionNos.length);
  let all = 0;
  for (const clause of clauses) {
    const amount = amountOf(clause);
    all += amount;
    if (amount > 0) addToEach(held, clause.sessions, amount);
  }
  return { held, all };
}

// The loops over sessions have functions of their own. A search is over in a moment, and small functions compile sooner.

function addToEach(totals: Float64Array, sessions: Int32Array, amount: number): void {
  for (let n = 0; n < sessions.length; n++) (totals[sessions[n] as number] as number) += amount;
}

function sumScores({ sessionNos }: Corpus, clauses: readonly ScoredClause[]): Float64Array {
  const sums = new Float64Array(sessionNos.length);
  for (const { sessions, scores } of clauses) {
    for (let n = 0; n < sessions.length; n++) (sums[sessions[n] as number] as number) += scores[n] as number;
  }
  return sums;
}
