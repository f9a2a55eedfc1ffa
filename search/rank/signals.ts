import type { TimeRange } from '../../pipeline/time-range.js';
import type { Corpus } from '../index/corpus.js';
import { BULK, fieldOf, TITLE } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';
import { firstAtLeast, inBoth } from '../index/stretches.js';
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
  const { entryOf } = corpus;
  const { field } = corpus.documents;
  const ofOwn = NEARNESS_SHARE * weight;
  if (ofOwn < LEAST_CREDIT) return;
  let entry = -1;
  let credited = 0;
  const pairs = inBoth(a.documents, b.documents);
  for (let n = 0; n < pairs.length; n += 2) {
    const i = pairs[n] as number;
    const document = a.documents[i] as number;
    const most = (field[document] as number) & BULK ? ofOwn * BULK_SHARE : ofOwn;
    if (most < LEAST_CREDIT) continue;
    if (entryOf[document] !== entry) credited = 0;
    entry = entryOf[document] as number;
    const credit = most * (1 - leastGap(a, i, b, pairs[n + 1] as number) / NEAR);
    if (credit <= credited) continue;
    (scores[entry] as number) += credit - credited;
    credited = credit;
  }
}

/** The fewest words between the two in one document, up to `NEAR`. The other order counts as one more. */
function leastGap(a: Occurrences, inA: number, b: Occurrences, inB: number): number {
  const { starts: aStarts, lengths: aLengths } = a;
  const { starts: bStarts, lengths: bLengths } = b;
  const aEnd = a.tos[inA] as number;
  const bEnd = b.tos[inB] as number;
  let least = NEAR;
  for (let i = a.froms[inA] as number, j = b.froms[inB] as number; i < aEnd && j < bEnd && least > 0; ) {
    const apart = (bStarts[j] as number) - (aStarts[i] as number);
    const gap = apart >= 0 ? apart - (aLengths[i++] as number) : 1 - apart - (bLengths[j++] as number);
    if (gap < least) least = gap;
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
  const shares = NEIGHBOUR_SHARES;
  const reach = shares.length - 1;
  const lastEntry = sessionOf.length - 1;
  const { entries, scores } = clause;
  // What each nearby entry has had from this clause so far, by the low bits of its number.
  const given = new Float64Array(8);
  for (let n = 0, total = entries.length, reached = -1; n < total; n++) {
    const entry = entries[n] as number;
    const session = sessionOf[entry];
    const score = entryIdf * (scores[n] as number);
    (own[entry] as number) += score;
    const last = Math.min(entry + reach, lastEntry);
    for (let near = entry > reach ? entry - reach : 0; near <= last; near++) {
      const had = near > reached ? 0 : (given[near & 7] as number);
      const more = score * (shares[near < entry ? entry - near : near - entry] as number) - had;
      if (more > 0 && sessionOf[near] === session) {
        (passages[near] as number) += more;
        given[near & 7] = had + more;
      } else given[near & 7] = had;
    }
    reached = last;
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
