// Which of several near words was meant shows in the session that best answers the whole query.

import type { Corpus } from '../index/corpus.js';
import { BULK } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';
import { firstAtLeast } from '../index/stretches.js';
import { scoreSessions, sumScores, weightOf } from './conversation.js';
import type { NearWord } from './spelling.js';

/** A correction is in doubt if a session with another word has this share of the best score. */
const CLOSE = 0.9;
/** Output decides only where nobody said any of the words. */
const OUTPUT_WEIGHT = 0.001;

export interface Correction {
  readonly word: string;
  /** No other word is about as likely. */
  readonly isClear: boolean;
}

/** `near` is not empty, and has the most used word first. `query` is where each clause of the query occurs. */
export function likeliest(corpus: Corpus, near: readonly NearWord[], query: readonly Occurrences[]): Correction {
  const [usual, other] = near as readonly [NearWord, NearWord?];
  if (!other) return { word: usual.word, isClear: true };
  const clauses = query.map((occurrences) => scoreSessions(corpus, occurrences));
  const scores = sumScores(corpus, clauses);
  const bests = near.map(({ word }) => ({ word, score: -1 }));
  scores.forEach((score, session) => {
    const uses = near.map(({ occurrences }) => usesIn(corpus, session, occurrences));
    const most = Math.max(...uses);
    const best = bests[uses.indexOf(most)];
    if (best && most > 0) best.score = Math.max(best.score, score);
  });
  const [first, second] = bests.sort((a, b) => b.score - a.score) as [(typeof bests)[0], (typeof bests)[0]];
  return { word: first.word, isClear: second.score < CLOSE * first.score };
}

function usesIn({ documents, firstDocuments }: Corpus, session: number, found: Occurrences): number {
  const end = firstAtLeast(found.documents, firstDocuments[session + 1] as number);
  let uses = 0;
  for (let n = firstAtLeast(found.documents, firstDocuments[session] as number); n < end; n++) {
    const document = found.documents[n] as number;
    const weight = (documents.field[document] as number) & BULK ? OUTPUT_WEIGHT : weightOf(documents, document);
    uses += weight * ((found.tos[n] as number) - (found.froms[n] as number));
  }
  return uses;
}
