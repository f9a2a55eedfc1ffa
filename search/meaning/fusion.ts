// The one place where meaning joins the ranking by words.

import type { Ranked, Ranking } from '../rank/rank.js';
import type { Nearness, Place } from './nearness.js';

// What each signal adds, as parts of the score by words.
const PASSAGES_WEIGHT = 2.5;
const CENTROID_WEIGHT = 1.5;
/** Among many passages, some are near by chance. */
const LENGTH_WEIGHT = 0.15;

/** The cosine below which a passage is not about the query. */
const NEAR = 0.35;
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

/**
 * Orders sessions by words and meaning together. `byWords` ranks the sessions that have words, and includes those that it
 * is given. With `needsWords`, no other session is a hit.
 */
export function fuse(
  nearness: ReadonlyMap<number, Nearness>,
  byWords: (also: readonly number[]) => Ranking,
  needsWords: boolean,
): Fusion {
  const nearest = [...nearness].map(([session, near]) => ({ session, near, score: scoreOf(near) }));
  nearest.sort((a, b) => b.score - a.score);
  const words = byWords(nearest.slice(0, SHORTLIST).map(({ session }) => session));

  const admitted = needsWords ? [] : nearest.filter(({ session }) => words.admits(session));
  const least = admitted.reduce((most, { near }) => Math.max(most, NEAR_SHARE * near.first), NEAR);
  const wordless = admitted
    .filter(({ session, near }) => near.first >= least && !words.isFound(session))
    .map(({ session, near: { place }, score }): Fused => {
      return { session, score, partial: true, coverage: 0, foundBy: 'meaning', place };
    });
  const worded = words.sessions.flatMap((hit): Fused[] => {
    const near = nearness.get(hit.session);
    if (!near) return [];
    const place = hit.coverage < TELLING_COVERAGE && near.first >= NEAR ? near.place : undefined;
    return [{ ...hit, score: hit.score + scoreOf(near), place }];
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
  return (PASSAGES_WEIGHT * (first + second)) / 2 + CENTROID_WEIGHT * centroid - LENGTH_WEIGHT * Math.log(passages);
}
