// What a session was about shows in its conversation. Commands, thoughts and output name everything that came by.

import type { Corpus } from '../index/corpus.js';
import { BULK } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';
import { idf } from './bm25.js';

/** Far above the usual 1.2: a session's subject is named again and again, and a passing word once or twice. */
const K1 = 8;
/** A long conversation has most words by chance, so its length counts almost in full. */
const B = 0.95;
/** Below 1: the rarest word of a description is often the person's own choice, and not the session's. */
const RARITY_POWER = 0.75;
/** What a word of the agent's workings counts for, where one of the conversation counts for 1, and output for nothing. */
const WORKINGS_SHARE = 0.05;

/** Which sessions have a clause, and how much they are about it. */
export interface SessionScores {
  /** Among all sessions, wherever they have it. */
  readonly idf: number;
  /** Among all entries. */
  readonly entryIdf: number;
  /** In order. */
  readonly sessions: Int32Array;
  /** The BM25 score of each one's conversation. It is 0 where only output has the clause. */
  readonly scores: Float64Array;
}

/** What a word of an entry's own text counts for. */
export function weightOf({ inConversation }: Corpus['documents'], document: number): number {
  return inConversation[document] ? 1 : WORKINGS_SHARE;
}

export function scoreSessions(corpus: Corpus, { documents: found, froms, tos }: Occurrences): SessionScores {
  const { documents, entryOf, sessionOf, sessionNos, sessionLengths, meanSessionLength } = corpus;
  const most = Math.min(found.length, sessionNos.length);
  const sessions = new Int32Array(most);
  const counts = new Float64Array(most);
  let last = -1;
  let entries = 0;
  let saying = 0;
  for (let n = 0, entry = -1; n < found.length; n++) {
    const document = found[n] as number;
    if (entryOf[document] !== entry) entries++;
    entry = entryOf[document] as number;
    if (last < 0 || sessions[last] !== sessionOf[entry]) sessions[++last] = sessionOf[entry] as number;
    if ((documents.field[document] as number) & BULK) continue;
    if (counts[last] === 0) saying++;
    (counts[last] as number) += ((tos[n] as number) - (froms[n] as number)) * weightOf(documents, document);
  }

  const weight = idf(saying, sessionNos.length) ** RARITY_POWER;
  const meanLength = meanSessionLength.conversation + WORKINGS_SHARE * meanSessionLength.workings;
  const scores = counts.subarray(0, last + 1).map((count, n) => {
    const session = sessions[n] as number;
    const length =
      (sessionLengths.conversation[session] as number) + WORKINGS_SHARE * (sessionLengths.workings[session] as number);
    return (weight * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
  });
  return {
    idf: idf(last + 1, sessionNos.length),
    entryIdf: idf(entries, sessionOf.length),
    sessions: sessions.subarray(0, last + 1),
    scores,
  };
}

/** By session: the score of its conversation for all the clauses. */
export function sumScores({ sessionNos }: Corpus, clauses: readonly SessionScores[]): Float64Array {
  const sums = new Float64Array(sessionNos.length);
  for (const { sessions, scores } of clauses) {
    for (let n = 0; n < sessions.length; n++) (sums[sessions[n] as number] as number) += scores[n] as number;
  }
  return sums;
}
