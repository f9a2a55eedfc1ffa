// The one place where meaning joins the ranking by words.

import type { Ranked, Ranking } from '../rank/rank.js';
import type { Query } from '../text/parse-query.js';
import { isPastedLine } from '../text/pasted-lines.js';
import type { Nearness, Place } from './nearness.js';

// What each signal adds, on the scale of the score by words.
const PASSAGES_WEIGHT = 5;
const CENTROID_WEIGHT = 1.5;
/** Among many passages, some are near by chance. Up to about `FEW_PASSAGES`, that hardly counts. */
const LENGTH_WEIGHT = 0.3;
const FEW_PASSAGES = 10;

/** The model has not read the output in which a pasted line was printed, so it only settles near ties. */
const PASTED_TRUST = 0.05;
/** The exactness from which some session holds enough of a pasted line, in a row, to be where it came from. */
const PRINTED = 0.25;
/** To the model, "issue 70" is much like "issue 63". */
const NUMBER_TRUST = 0.5;

/** The cosine that a passage needs to be about the query. It rises with the logarithm of their number, as chance does. */
const NEAR = 0.3;
const NEAR_RISE = 0.012;
/** A session with none of the words must also have this share of the nearest session's cosine. */
const NEAR_SHARE = 0.8;
/** So many of the nearest sessions are scored by words, however far down their words put them. */
const SHORTLIST = 50;
/** A hit with less of the query than this is better explained by its nearest passage than by its words. */
const TELLING_COVERAGE = 0.5;

export interface Fused extends Pick<Ranked, 'session' | 'score' | 'partial' | 'coverage'> {
  readonly foundBy: Ranked['foundBy'] | 'meaning';
  /** The passage to show first. */
  readonly place?: Place | undefined;
}

export interface Fusion extends Omit<Ranking, 'sessions'> {
  readonly sessions: readonly Fused[];
}

/** Ranks at least `count` of the sessions that have words, and those of `also`. */
export type ByWords = (count: number, also: readonly number[]) => Ranking;

/** Orders sessions by words and meaning together. It gives at least `limit` of them, if there are as many. */
export function fuse(query: Query, nearness: ReadonlyMap<number, Nearness>, byWords: ByWords, limit: number): Fusion {
  const nearest = Array.from(nearness, ([session, near]) => ({ session, near, score: scoreOf(near) }));
  nearest.sort((a, b) => b.score - a.score);
  const shortlist = nearest.slice(0, SHORTLIST).map(({ session }) => session);
  const words = byWords(Math.max(limit, 2 * SHORTLIST), shortlist);
  const trust = trustIn(query, words);
  const leastNear = NEAR + NEAR_RISE * Math.log(nearest.reduce((sum, { near }) => sum + near.passages, 1));

  // A session with none of the words cannot have a quoted phrase, not even a loosened one.
  const isQuoted = query.clauses.some(({ required }) => required);
  const admitted = isQuoted
    ? []
    : nearest.filter(({ session, near }) => near.first >= leastNear && words.admits(session));
  const least = admitted.reduce((most, { near }) => Math.max(most, NEAR_SHARE * near.first), leastNear);
  const wordless = admitted
    .filter(({ session, near }) => near.first >= least && !words.isFound(session))
    .map(({ session, near: { place }, score }): Fused => {
      return { session, score: trust * score, partial: true, coverage: 0, foundBy: 'meaning', place };
    });
  const worded = words.sessions.flatMap((hit): Fused[] => {
    const near = nearness.get(hit.session);
    if (!near) return [];
    const place = hit.coverage < TELLING_COVERAGE && near.first >= leastNear ? near.place : undefined;
    return [{ ...hit, score: hit.score + trust * scoreOf(near), place }];
  });

  const sessions = [...worded, ...wordless].sort((a, b) => b.score - a.score);
  // A session without vectors keeps the place that its words give it. Any score for its meaning would be made up.
  words.sessions.forEach((hit, place) => {
    if (nearness.has(hit.session)) return;
    const [before, after] = [sessions[place - 1], sessions[place]];
    const score = Math.min(before?.score ?? Number.POSITIVE_INFINITY, Math.max(hit.score, after?.score ?? hit.score));
    sessions.splice(place, 0, { ...hit, score });
  });
  return { ...words, total: words.total + wordless.length, sessions };
}

function scoreOf({ passages, first, second, centroid }: Nearness): number {
  const chance = LENGTH_WEIGHT * Math.log(1 + passages / FEW_PASSAGES);
  // One near passage may be a remark in passing, so the next tells more.
  return (PASSAGES_WEIGHT * (first + 2 * second)) / 3 + CENTROID_WEIGHT * centroid - chance;
}

/** The share of its weight that meaning has for this query. */
function trustIn({ text }: Query, { sessions }: Ranking): number {
  if (isPastedLine(text) && sessions.some(({ exactness }) => exactness >= PRINTED)) return PASTED_TRUST;
  return /\b\d+\b/.test(text) ? NUMBER_TRUST : 1;
}
