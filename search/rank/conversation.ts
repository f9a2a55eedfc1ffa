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

export function scoreSessions(corpus: Corpus, found: Occurrences): SessionScores {
  const { sessionOf, sessionNos, sessionLengths, meanSessionLength } = corpus;
  const most = Math.min(found.documents.length, sessionNos.length);
  const sessions = new Int32Array(most);
  const counts = new Float64Array(most);
  const totals = { sessions: 0, entries: 0, saying: 0 };
  countBySession(corpus, found, sessions, counts, totals);

  const weight = idf(totals.saying, sessionNos.length) ** RARITY_POWER;
  const meanLength = meanSessionLength.conversation + WORKINGS_SHARE * meanSessionLength.workings;
  const { conversation, workings } = sessionLengths;
  const scores = counts.subarray(0, totals.sessions);
  for (let n = 0; n < totals.sessions; n++) {
    const count = counts[n] as number;
    const session = sessions[n] as number;
    const length = (conversation[session] as number) + WORKINGS_SHARE * (workings[session] as number);
    scores[n] = (weight * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
  }
  return {
    idf: idf(totals.sessions, sessionNos.length),
    entryIdf: idf(totals.entries, sessionOf.length),
    sessions: sessions.subarray(0, totals.sessions),
    scores,
  };
}

/** Fills the last three: who has the clause, how often outside of output, and how many have it or say it. */
function countBySession(
  { documents: { field, inConversation }, entryOf, sessionOf }: Corpus,
  { documents, froms, tos }: Occurrences,
  sessions: Int32Array,
  counts: Float64Array,
  totals: { sessions: number; entries: number; saying: number },
): void {
  for (let n = 0, total = documents.length, last = -1, lastEntry = -1, lastSession = -1; n < total; n++) {
    const document = documents[n] as number;
    const entry = entryOf[document] as number;
    if (entry !== lastEntry) {
      lastEntry = entry;
      totals.entries++;
      if (sessionOf[entry] !== lastSession) {
        lastSession = sessionOf[entry] as number;
        last = totals.sessions++;
        sessions[last] = lastSession;
      }
    }
    if ((field[document] as number) & BULK) continue;
    const before = counts[last] as number;
    if (before === 0) totals.saying++;
    const times = (tos[n] as number) - (froms[n] as number);
    counts[last] = before + (inConversation[document] ? times : times * WORKINGS_SHARE);
  }
}

/** By session: the score of its conversation for all the clauses. */
export function sumScores({ sessionNos }: Corpus, clauses: readonly SessionScores[]): Float64Array {
  const sums = new Float64Array(sessionNos.length);
  for (const { sessions, scores } of clauses) {
    for (let n = 0; n < sessions.length; n++) (sums[sessions[n] as number] as number) += scores[n] as number;
  }
  return sums;
}
