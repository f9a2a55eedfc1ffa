import type { TimeRange } from '../../pipeline/time-range.js';
import type { Corpus } from '../index/corpus.js';
import { BULK, fieldOf, TITLE } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';
import { firstAtLeast } from '../index/stretches.js';
import { BULK_SHARE, type EntryScores, idf } from './bm25.js';
import type { ScoredClause } from './evidence.js';

// What BM25 does not see: how near the words are, what stands beside an entry, dates, and how a session opens.

/** Words further apart than this are not about each other. */
const NEAR = 5;
const NEARNESS_SHARE = 0.5;
/** Very common words stand together by chance. Measuring that would be most of the work, and would change little. */
const LEAST_CREDIT = 0.1;
/** What a word counts for in an entry that is one, and two, away. A question and its answer are such a pair. */
const NEIGHBOUR_SHARES = [1, 0.6, 0.3];
/** A date counts about as much as a word of the same rarity that is said more than once. */
const DATE_WEIGHT = 2;
/** How much of a session's title and prompts, from the first on, is its opening. */
const OPENING_WORDS = 80;

/** By entry: two clauses that follow one another in the query stand close together. */
export function addNearness(
  scores: Float64Array,
  corpus: Corpus,
  a: Occurrences,
  b: Occurrences,
  weight: number,
): void {
  const { entryOf, documents } = corpus;
  let entry = -1;
  let credited = 0;
  for (let i = 0, j = 0; i < a.documents.length; i++) {
    const document = a.documents[i] as number;
    while (j < b.documents.length && (b.documents[j] as number) < document) j++;
    if (j === b.documents.length) return;
    if (b.documents[j] !== document) continue;
    const most = NEARNESS_SHARE * weight * ((documents.field[document] as number) & BULK ? BULK_SHARE : 1);
    if (most < LEAST_CREDIT) continue;
    if (entryOf[document] !== entry) credited = 0;
    entry = entryOf[document] as number;
    const credit = most * (1 - leastGap(a, i, b, j) / NEAR);
    if (credit <= credited) continue;
    (scores[entry] as number) += credit - credited;
    credited = credit;
  }
}

/** The fewest words between the two in one document, up to `NEAR`. The other order counts as one more. */
function leastGap(a: Occurrences, inA: number, b: Occurrences, inB: number): number {
  let least = NEAR;
  for (
    let i = a.froms[inA] as number, j = b.froms[inB] as number;
    i < (a.tos[inA] as number) && j < (b.tos[inB] as number) && least > 0;
  ) {
    const apart = (b.starts[j] as number) - (a.starts[i] as number);
    least = Math.min(least, apart >= 0 ? apart - (a.lengths[i++] as number) : 1 - apart - (b.lengths[j++] as number));
  }
  return Math.max(0, least);
}

/** By entry: the clause's score goes to `own`, and its best score in the entry or a neighbour to `passages`. */
export function addClause(
  own: Float64Array,
  passages: Float64Array,
  { sessionOf }: Corpus,
  clause: EntryScores,
  entryIdf: number,
): void {
  const reach = NEIGHBOUR_SHARES.length - 1;
  const { entries, scores: entryScores } = clause;
  // What each nearby entry has had from this clause so far, by the low bits of its number.
  const given = new Float64Array(8);
  for (let n = 0, reached = -1; n < entries.length; n++) {
    const entry = entries[n] as number;
    const score = entryIdf * (entryScores[n] as number);
    (own[entry] as number) += score;
    for (let near = Math.max(0, entry - reach); near <= entry + reach && near < sessionOf.length; near++) {
      if (near > reached) {
        reached = near;
        given[near & 7] = 0;
      }
      const more = score * (NEIGHBOUR_SHARES[Math.abs(near - entry)] as number) - (given[near & 7] as number);
      if (more <= 0 || sessionOf[near] !== sessionOf[entry]) continue;
      (passages[near] as number) += more;
      (given[near & 7] as number) += more;
    }
  }
}

/** By session: it has an entry in the period. Like a word, a period counts for more the fewer sessions have it. */
export function addPeriod(scores: Float64Array, corpus: Corpus, period: readonly TimeRange[]): void {
  const { documents, entryOf, sessionOf, sessionNos } = corpus;
  const sessions = new Set<number>();
  entryOf.forEach((entry, document) => {
    const time = (documents.time[document] as number) * 1000;
    if (entry >= 0 && period.some(({ from, to }) => time >= from && time < to))
      sessions.add(sessionOf[entry] as number);
  });
  for (const session of sessions) (scores[session] as number) += DATE_WEIGHT * idf(sessions.size, sessionNos.length);
}

/** The share of the query's weight that is in a session's title and the first words of its prompts, which say what it is about. */
export function openingShare(corpus: Corpus, session: number, clauses: readonly ScoredClause[]): number {
  const { documents, firstDocuments } = corpus;
  const prompt = fieldOf('prompt');
  const held = new Set<ScoredClause>();
  let left = OPENING_WORDS;
  const next = firstDocuments[session + 1] as number;
  for (let document = firstDocuments[session] as number; left > 0 && document < next; document++) {
    const field = documents.field[document];
    if ((field !== prompt && field !== TITLE) || !documents.inConversation[document]) continue;
    if (corpus.entryOf[document] === -1) continue;
    const length = documents.length[document] as number;
    const start = (documents.end[document] as number) - length;
    const end = start + Math.min(length, left);
    for (const clause of clauses) {
      const { starts } = clause.occurrences;
      if ((starts[firstAtLeast(starts, start)] ?? end) < end) held.add(clause);
    }
    left -= length;
  }
  const weightOf = (some: Iterable<ScoredClause>): number => [...some].reduce((sum, { idf }) => sum + idf, 0);
  return held.size === 0 ? 0 : weightOf(held) / weightOf(clauses);
}
