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
  const passageScores = entryScores.slice();
  const scored = clauses.map(({ occurrences, entryIdf }) => {
    const clause = scoreEntries(corpus, occurrences);
    addClause(entryScores, passageScores, corpus, clause, entryIdf);
    return clause.entries;
  });

  // A passage counts only if its middle entry matches.
  const best = new Float64Array(corpus.sessionNos.length);
  for (const entries of scored) {
    for (let n = 0; n < entries.length; n++) {
      const session = corpus.sessionOf[entries[n] as number] as number;
      best[session] = Math.max(best[session] as number, passageScores[entries[n] as number] as number);
    }
  }
  return { best, entryScores };
}

/** The occurrences in these sessions, which are in order. */
function within({ firstDocuments }: Corpus, sessions: readonly number[], all: Occurrences): Occurrences {
  const startOf = (session: number): number => firstAtLeast(all.documents, firstDocuments[session] as number);
  const ranges = sessions.map((session) => [startOf(session), startOf(session + 1)] as const);
  const count = ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  // No larger than it must be: large arrays make the garbage collector run.
  const kept = (column: Int32Array): Int32Array => {
    const values = new Int32Array(count);
    let at = 0;
    for (const [from, to] of ranges) for (let n = from; n < to; n++) values[at++] = column[n] as number;
    return values;
  };
  return { ...all, documents: kept(all.documents), froms: kept(all.froms), tos: kept(all.tos) };
}
