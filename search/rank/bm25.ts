import type { Corpus } from '../index/corpus.js';
import { BULK } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';

const K1 = 1.2;
const B = 0.75;
/** Output scores at most this share of what an entry's own text can. Own text scores at least as much. */
export const BULK_SHARE = 0.15;

/** The BM25 scores of one clause, without the idf, for the entries that have it, in order. */
export interface EntryScores {
  readonly entries: Int32Array;
  readonly scores: Float64Array;
}

export function idf(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5));
}

export function scoreEntries(corpus: Corpus, found: Occurrences): EntryScores {
  const entries = new Int32Array(found.documents.length);
  const scores = new Float64Array(found.documents.length);
  const count = writeScores(corpus, found, entries, scores);
  return { entries: entries.subarray(0, count), scores };
}

/** Returns how many entries it wrote. */
function writeScores(
  { documents: { field, length }, entryOf, meanDocumentLength: { own, bulk } }: Corpus,
  { documents, froms, tos }: Occurrences,
  entries: Int32Array,
  scores: Float64Array,
): number {
  let count = 0;
  for (let n = 0, total = documents.length, lastEntry = -1; n < total; n++) {
    const document = documents[n] as number;
    const entry = entryOf[document] as number;
    if (entry !== lastEntry) entries[count++] = entry;
    lastEntry = entry;
    const isBulk = (field[document] as number) & BULK;
    const score = saturate(
      (tos[n] as number) - (froms[n] as number),
      (length[document] as number) / (isBulk ? bulk : own),
    );
    // An entry's own text comes just before what was printed for it.
    scores[count - 1] = isBulk ? withBulk(scores[count - 1] as number, score) : asSaid(score);
  }
  return count;
}

function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}

/** Lifts the score of own text above any that output can reach, so that a log never outweighs one mention in a message. */
function asSaid(score: number): number {
  return score === 0 ? 0 : BULK_SHARE * (K1 + 1) + (1 - BULK_SHARE) * score;
}

/** Adds the score of output, scaled so that the sum stays below the most that BM25 gives. */
function withBulk(said: number, bulk: number): number {
  return said + BULK_SHARE * bulk * (1 - said / (K1 + 1));
}
