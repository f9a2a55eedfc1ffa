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

export function scoreEntries(corpus: Corpus, { documents: found, froms, tos }: Occurrences): EntryScores {
  const { documents, entryOf, meanDocumentLength } = corpus;
  const entries = new Int32Array(found.length);
  const scores = new Float64Array(found.length);
  let last = -1;
  for (let n = 0; n < found.length; n++) {
    const document = found[n] as number;
    if (last < 0 || entries[last] !== entryOf[document]) entries[++last] = entryOf[document] as number;
    const field = documents.field[document] as number;
    const count = (tos[n] as number) - (froms[n] as number);
    const mean = field & BULK ? meanDocumentLength.bulk : meanDocumentLength.own;
    const score = saturate(count, (documents.length[document] as number) / mean);
    // An entry's own text comes just before what was printed for it.
    scores[last] = field & BULK ? withBulk(scores[last] as number, score) : asSaid(score);
  }
  return { entries: entries.subarray(0, last + 1), scores };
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
