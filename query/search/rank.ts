import type { TimeRange } from '../time-range.js';
import { type ClauseScores, scoreClause } from './bm25.js';
import type { Corpus } from './corpus.js';
import type { Occurrences } from './occurrences.js';
import { addClause, addNearness, addPeriod } from './signals.js';

/** A query of at most this many words is a list of keywords. */
const KEYWORDS = 3;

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
  /** Best first. */
  readonly sessions: readonly Ranked[];
  readonly entryScores: Float64Array;
}

/** A session scores as one document, plus its best passage: an entry, with its neighbours. */
export function rank(
  corpus: Corpus,
  evidence: readonly Evidence[],
  excluded: Occurrences | undefined,
  periods: readonly (readonly TimeRange[])[],
): Ranking {
  const { sessionNos } = corpus;
  const clauses = evidence.map(({ occurrences }) => scoreClause(corpus, occurrences));
  const { entryScores, passageScores } = scoreEntries(corpus, evidence, clauses);
  const scores = bestPassages(corpus, entryScores, passageScores);

  const held = {
    required: new Int32Array(scores.length),
    wanted: new Int32Array(scores.length),
    optional: new Int32Array(scores.length),
  };
  const needed = { required: 0, wanted: 0, optional: 0 };
  const weights = new Float64Array(scores.length);
  let allWeight = 0;
  clauses.forEach(({ sessions, sessionScores, sessionIdf }, n) => {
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
  const barred = new Set(excluded && scoreClause(corpus, excluded).sessions);
  const found = sessionNos
    .map((_, session) => session)
    .filter((session) => scores[session] !== 0 && held.required[session] === needed.required && !barred.has(session));
  const isPartial = (session: number): boolean => held.wanted[session] !== needed.wanted;
  for (const period of periods) addPeriod(scores, corpus, period);
  // Whoever types a few words means them all. In a whole question, some words are bound to be beside the point.
  if (needed.wanted <= KEYWORDS) liftAbovePartials(scores, found, isPartial);

  const sessions = found.map((session) => ({
    session,
    score: scores[session] as number,
    partial: isPartial(session),
    coverage: allWeight === 0 ? 1 : (weights[session] as number) / allWeight,
  }));
  // Of equals, the one that was archived later comes first.
  const later = (a: Ranked, b: Ranked): number => (sessionNos[b.session] as number) - (sessionNos[a.session] as number);
  sessions.sort((a, b) => b.score - a.score || later(a, b));
  return { sessions, entryScores };
}

/** By session. A passage counts only if its middle entry matches. */
function bestPassages(
  { sessionOf, sessionNos }: Corpus,
  entryScores: Float64Array,
  passageScores: Float64Array,
): Float64Array {
  const best = new Float64Array(sessionNos.length);
  for (let entry = 0; entry < sessionOf.length; entry++) {
    const session = sessionOf[entry] as number;
    if (entryScores[entry] !== 0) best[session] = Math.max(best[session] as number, passageScores[entry] as number);
  }
  return best;
}

function liftAbovePartials(
  scores: Float64Array,
  sessions: readonly number[],
  isPartial: (session: number) => boolean,
): void {
  const lift = sessions.filter(isPartial).reduce((best, session) => Math.max(best, scores[session] as number), 0);
  for (const session of sessions) if (!isPartial(session)) (scores[session] as number) += lift;
}

function scoreEntries(
  corpus: Corpus,
  evidence: readonly Evidence[],
  clauses: readonly ClauseScores[],
): { entryScores: Float64Array; passageScores: Float64Array } {
  const entryScores = new Float64Array(corpus.sessionOf.length);
  const present = clauses.flatMap((scores, n) =>
    scores.entries.length > 0 ? { ...scores, ...(evidence[n] as Evidence) } : [],
  );
  present.forEach((clause, n) => {
    const next = present[n + 1];
    if (next)
      addNearness(entryScores, corpus, clause.occurrences, next.occurrences, Math.min(clause.entryIdf, next.entryIdf));
  });
  const passageScores = entryScores.slice();
  for (const clause of present) addClause(entryScores, passageScores, corpus, clause);
  return { entryScores, passageScores };
}
