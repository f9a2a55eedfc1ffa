import type { Corpus } from '../index/corpus.js';
import { partsIn, type Query } from '../text/parse-query.js';
import { isPastedLine } from '../text/pasted-lines.js';
import { scoreSessions, sumScores } from './conversation.js';
import type { QueryEvidence, ScoredClause } from './evidence.js';
import { scorePassages } from './passages.js';
import { runShares } from './runs.js';
import { addPeriod, openingShare } from './signals.js';

/** A query of at most this many words is a list of keywords. */
const KEYWORDS = 3;
/** Passages are scored in this many of the best sessions, so that common words cost little more than rare ones. */
const SHORTLIST = 100;

// What each signal adds at most, where the best passage adds 1.
const CONVERSATION_WEIGHT = 1.25;
const RUN_WEIGHT = 3;
/** A pasted line is looked for where it was printed, so half of it in a row weighs as much as any conversation. */
const PASTED_RUN_WEIGHT = 8;
const OPENING_WEIGHT = 0.25;
/** More than all else together, so that a session with every keyword comes before any without. */
const KEYWORDS_WEIGHT = 11;
/** The session that has the id comes before those that only mention it. */
const ID_WEIGHT = 3 * KEYWORDS_WEIGHT;

export interface Ranked {
  /** In the corpus's numbering. */
  readonly session: number;
  readonly score: number;
  /** The part of `score` that is for having every keyword, or the query's words in a row. */
  readonly exactness: number;
  readonly foundBy: 'typed' | 'correction' | 'id';
  readonly partial: boolean;
  readonly coverage: number;
}

export interface Ranking {
  readonly total: number;
  /** How many of those match without a correction, a split name or a loosened phrase. */
  readonly totalAsTyped: number;
  /** Best first: up to the limit, and then those that were asked for besides. */
  readonly sessions: readonly Ranked[];
  /** Whether a session has any of the words, and so counts in `total`. */
  isFound(session: number): boolean;
  /** Whether a session has the quoted phrases, and nothing that follows NOT. */
  admits(session: number): boolean;
  /** By entry, for choosing what to show of a session. */
  readonly entryScores: Float64Array;
}

/** Orders the sessions that match. Those of `also` that match are scored and returned wherever they stand. */
export function rank(
  corpus: Corpus,
  query: Query,
  lookup: QueryEvidence,
  limit: number,
  also: readonly number[] = [],
): Ranking {
  const { evidence, excluded, wording, named } = lookup;
  const { sessionNos, sessionOf } = corpus;
  const clauses = evidence.map((each) => ({ ...each, ...scoreSessions(corpus, each.occurrences) }));
  const required = tally(corpus, clauses, ({ need }) => Number(need === 'required'));
  const wanted = tally(corpus, clauses, ({ need }) => Number(need === 'wanted'));
  const typed = tally(corpus, clauses, ({ guessed }) => Number(!guessed));
  const weight = tally(corpus, clauses, ({ need, idf }) => (need === 'optional' ? 0 : idf));
  const anywhere = tally(corpus, clauses, ({ idf }) => idf).held;
  const replaced = clauses.filter(({ need }) => need === 'replaced');

  const ruledOut = new Set(scoreSessions(corpus, excluded).sessions);
  const admits = (session: number): boolean => required.held[session] === required.all && !ruledOut.has(session);
  const isFound = (session: number): boolean => session === named || (anywhere[session] !== 0 && admits(session));
  const found = sessionNos.map((_, session) => session).filter(isFound);

  const dates = new Float64Array(sessionNos.length);
  for (const period of query.dates.periods) addPeriod(dates, corpus, period);
  /** Each score, with that of the dates, as a share of the best among these sessions. */
  const relative = (scores: Float64Array, sessions: readonly number[]): ((session: number) => number) => {
    const scoreOf = (session: number): number => (scores[session] as number) + (dates[session] as number);
    const best = sessions.reduce((most, session) => Math.max(most, scoreOf(session)), 0) || 1;
    return (session) => scoreOf(session) / best;
  };

  const exactness = new Float64Array(sessionNos.length);
  const runs = runShares(corpus, query.plain ? [] : partsIn(wording), clauses);
  // Any text has a pair of the query's words here and there, so a small share counts for next to nothing.
  const isPasted = isPastedLine(query.text);
  const runBonus = (share: number): number => (isPasted ? PASTED_RUN_WEIGHT * share ** 2 : RUN_WEIGHT * share ** 3);
  runs.forEach((share, entry) => {
    const session = sessionOf[entry] as number;
    exactness[session] = Math.max(exactness[session] as number, runBonus(share));
  });
  // Whoever types a few words means them all. In a whole question, some words are bound to be beside the point.
  const hasAll = (session: number): boolean => wanted.held[session] === wanted.all;
  if (wanted.all <= KEYWORDS)
    for (const session of found.filter(hasAll)) (exactness[session] as number) += KEYWORDS_WEIGHT;
  if (named !== undefined) exactness[named] = ID_WEIGHT;

  const conversation = relative(sumScores(corpus, clauses), found);
  const scores = new Float64Array(sessionNos.length);
  const besides = new Set(also);
  /** The `count` best, and then those that were asked for besides. */
  const firstOf = (sessions: readonly number[], count: number, rest: (session: number) => number): number[] => {
    const values = new Float64Array(sessions.length);
    sessions.forEach((session, n) => {
      values[n] = CONVERSATION_WEIGHT * conversation(session) + (exactness[session] as number) + rest(session);
      scores[session] = values[n];
    });
    // Numbers alone are sorted natively, which leaves few sessions to compare.
    const least = values.sort().at(-count) ?? Number.NEGATIVE_INFINITY;
    // Of equals, the one that was archived later comes first.
    return sessions
      .filter((session) => (scores[session] as number) >= least || besides.has(session))
      .sort(
        (a, b) =>
          (scores[b] as number) - (scores[a] as number) || (sessionNos[b] as number) - (sessionNos[a] as number),
      )
      .filter((session, place) => place < count || besides.has(session));
  };

  // Until its passages are scored, the words that a session has anywhere stand in for the best one.
  const shortlist = firstOf(found, Math.max(SHORTLIST, limit), relative(anywhere, found));
  const present = clauses.filter(({ sessions }) => sessions.length > 0);
  const { best, entryScores } = scorePassages(corpus, shortlist, present);
  runs.forEach((share, entry) => {
    (entryScores[entry] as number) += runBonus(share) * (best[sessionOf[entry] as number] as number);
  });
  const passage = relative(best, shortlist);
  const ordered = firstOf(
    shortlist,
    limit,
    (session) => passage(session) + OPENING_WEIGHT * openingShare(corpus, session, present),
  );

  const isLoosened = replaced.some(({ clause }) => clause.required);
  const byCorrection = sessionsByCorrection(corpus, clauses);
  return {
    total: found.length,
    totalAsTyped: isLoosened ? 0 : found.filter((session) => session === named || typed.held[session] !== 0).length,
    sessions: ordered.map((session) => ({
      session,
      score: scores[session] as number,
      exactness: exactness[session] as number,
      foundBy: byCorrection.has(session) ? 'correction' : 'typed',
      partial: replaced.length > 0 || !hasAll(session),
      coverage: weight.all === 0 ? 1 : (weight.held[session] as number) / weight.all,
      ...(session === named && { foundBy: 'id', partial: false, coverage: 1 }),
    })),
    isFound,
    admits,
    entryScores,
  };
}

/** The sessions that have a word which is near a typed one, and not that word itself. */
function sessionsByCorrection(corpus: Corpus, clauses: readonly ScoredClause[]): Set<number> {
  return new Set(
    clauses.flatMap(({ corrects, sessions }) => {
      const asTyped = corrects && new Set(scoreSessions(corpus, corrects).sessions);
      return asTyped ? [...sessions].filter((session) => !asTyped.has(session)) : [];
    }),
  );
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

/** A function of its own, since a search is over in a moment, and small functions compile sooner. */
function addToEach(totals: Float64Array, sessions: Int32Array, amount: number): void {
  for (let n = 0; n < sessions.length; n++) (totals[sessions[n] as number] as number) += amount;
}
