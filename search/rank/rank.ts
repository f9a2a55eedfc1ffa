import type { TimeRange } from '../../pipeline/time-range.js';
import type { Corpus } from '../index/corpus.js';
import type { Occurrences } from '../index/occurrences.js';
import { scoreSessions } from './bm25.js';
import { addBestPassages } from './passages.js';
import { addPeriod } from './signals.js';

/** A query of at most this many words is a list of keywords. */
const KEYWORDS = 3;
/** Passages are scored in this many of the best sessions, so that common words cost little more than rare ones. */
const SHORTLIST = 100;

/** A clause, looked up. */
export interface Evidence {
  readonly occurrences: Occurrences;
  /** What lacking it makes of a session: no hit, a partial one, or nothing. */
  readonly need: 'required' | 'wanted' | 'optional';
}

export interface Ranked {
  /** In the corpus's numbering. */
  readonly session: number;
  readonly score: number;
  readonly partial: boolean;
  readonly coverage: number;
}

export interface Ranking {
  readonly total: number;
  /** Best first, up to the limit. */
  readonly sessions: readonly Ranked[];
  readonly entryScores: Float64Array;
}

/** A session scores as one document, plus its best passage: an entry, with its neighbours. */
export function rank(
  corpus: Corpus,
  evidence: readonly Evidence[],
  excluded: Occurrences | undefined,
  periods: readonly (readonly TimeRange[])[],
  limit: number,
): Ranking {
  const { sessionNos } = corpus;
  const clauses = evidence.map(({ occurrences }) => ({ ...scoreSessions(corpus, occurrences), occurrences }));
  const scores = new Float64Array(sessionNos.length);

  const held = {
    required: new Int32Array(scores.length),
    wanted: new Int32Array(scores.length),
    optional: new Int32Array(scores.length),
  };
  const needed = { required: 0, wanted: 0, optional: 0 };
  const weights = new Float64Array(scores.length);
  let allWeight = 0;
  clauses.forEach(({ sessions, scores: sessionScores, idf: sessionIdf }, n) => {
    const { need } = evidence[n] as Evidence;
    const weight = need === 'optional' ? 0 : sessionIdf;
    needed[need]++;
    allWeight += weight;
    sessions.forEach((session, s) => {
      (scores[session] as number) += sessionScores[s] as number;
      (held[need][session] as number)++;
      (weights[session] as number) += weight;
    });
  });
  const barred = new Set(excluded && scoreSessions(corpus, excluded).sessions);
  const found = sessionNos
    .map((_, session) => session)
    .filter((session) => scores[session] !== 0 && held.required[session] === needed.required && !barred.has(session));
  const isPartial = (session: number): boolean => held.wanted[session] !== needed.wanted;
  for (const period of periods) addPeriod(scores, corpus, period);
  // Whoever types a few words means them all. In a whole question, some words are bound to be beside the point.
  const tierOf = (session: number): number => Number(needed.wanted <= KEYWORDS && isPartial(session));
  // Of equals, the one that was archived later comes first.
  const byMerit = (a: number, b: number): number =>
    tierOf(a) - tierOf(b) ||
    (scores[b] as number) - (scores[a] as number) ||
    (sessionNos[b] as number) - (sessionNos[a] as number);
  const shortlist = found.sort(byMerit).slice(0, Math.max(SHORTLIST, limit));
  const entryScores = addBestPassages(scores, corpus, shortlist, clauses);

  // The upper tier is lifted, so that scores fall from hit to hit.
  const lift = shortlist.filter(tierOf).reduce((best, session) => Math.max(best, scores[session] as number), 0);
  const sessions = shortlist
    .sort(byMerit)
    .slice(0, limit)
    .map((session) => ({
      session,
      score: (scores[session] as number) + (tierOf(session) ? 0 : lift),
      partial: isPartial(session),
      coverage: allWeight === 0 ? 1 : (weights[session] as number) / allWeight,
    }));
  return { total: found.length, sessions, entryScores };
}
