import type { Corpus } from '../index/corpus.js';
import type { Occurrences } from '../index/occurrences.js';
import { firstAtLeast } from '../index/stretches.js';
import { scoreEntries } from './bm25.js';
import type { ScoredClause } from './evidence.js';
import { addClause, addNearness } from './signals.js';

/** For these sessions: by session the score of its best passage, and by entry the entry's own. */
export function scorePassages(
  corpus: Corpus,
  sessions: readonly number[],
  all: readonly ScoredClause[],
): { best: Float64Array; entryScores: Float64Array } {
  const ordered = sessions.toSorted((a, b) => a - b);
  const clauses = all.map(({ occurrences, entryIdf }) => ({
    occurrences: within(corpus, ordered, occurrences),
    entryIdf,
  }));

  const entryScores = new Float64Array(corpus.sessionOf.length);
  clauses.forEach(({ occurrences, entryIdf }, n) => {
    const next = clauses[n + 1];
    if (next) addNearness(entryScores, corpus, occurrences, next.occurrences, Math.min(entryIdf, next.entryIdf));
  });
  // Only these sessions have scores, and a page of a large array costs nothing until it is touched.
  const passageScores = new Float64Array(entryScores.length);
  for (const session of ordered) {
    const first = firstAtLeast(corpus.sessionOf, session);
    passageScores.set(entryScores.subarray(first, firstAtLeast(corpus.sessionOf, session + 1, first)), first);
  }
  const scored = clauses.map(({ occurrences, entryIdf }) => {
    const clause = scoreEntries(corpus, occurrences);
    addClause(entryScores, passageScores, corpus, clause, entryIdf);
    return clause.entries;
  });

  // A passage counts only if its middle entry matches.
  const best = new Float64Array(corpus.sessionNos.length);
  for (const entries of scored) raiseTo(best, corpus.sessionOf, entries, passageScores);
  return { best, entryScores };
}

/** By session: at least the score of each of these entries. */
function raiseTo(best: Float64Array, sessionOf: Int32Array, entries: Int32Array, scores: Float64Array): void {
  for (let n = 0, total = entries.length; n < total; n++) {
    const entry = entries[n] as number;
    const session = sessionOf[entry] as number;
    if ((scores[entry] as number) > (best[session] as number)) best[session] = scores[entry] as number;
  }
}

/** The occurrences in these sessions, which are in order. */
function within({ firstDocuments }: Corpus, sessions: readonly number[], all: Occurrences): Occurrences {
  const startOf = (session: number): number => firstAtLeast(all.documents, firstDocuments[session] as number);
  const ranges = sessions.map((session) => ({ from: startOf(session), to: startOf(session + 1) }));
  const count = ranges.reduce((sum, { from, to }) => sum + to - from, 0);
  // No larger than it must be: large arrays make the garbage collector run.
  const [documents, froms, tos] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
  let at = 0;
  for (const { from, to } of ranges) {
    documents.set(all.documents.subarray(from, to), at);
    froms.set(all.froms.subarray(from, to), at);
    tos.set(all.tos.subarray(from, to), at);
    at += to - from;
  }
  return { starts: all.starts, lengths: all.lengths, documents, froms, tos };
}
