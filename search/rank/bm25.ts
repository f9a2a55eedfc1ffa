import type { Corpus } from '../index/corpus.js';
import { BULK, FIELDS, fieldOf, TITLE } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';

const K1 = 1.2;
const SESSION_B = 0.75;
/** A long entry is seldom long by padding, so its length counts for less. */
const ENTRY_B = 0.3;
/** The most that printed text can score, as a share of the most that own text can. It is also the least for own text. */
export const BULK_SHARE = 0.2;

/** What one occurrence counts for, in halves, by field. The agent's workings count for less than the conversation. */
const FIELD_HALVES = new Uint8Array(FIELDS).fill(2);
FIELD_HALVES[TITLE] = 6;
for (const kind of ['thought', 'compaction', 'tool', 'file_view'] as const) FIELD_HALVES[fieldOf(kind)] = 1;

/** The BM25 scores of one clause, for the sessions that have it, in order. */
export interface SessionScores {
  readonly idf: number;
  readonly sessions: Int32Array;
  readonly scores: Float64Array;
  /** The clause's idf among all entries. */
  readonly entryIdf: number;
}

/** Likewise for entries, without the idf. */
export interface EntryScores {
  readonly entries: Int32Array;
  readonly scores: Float64Array;
}

export function idf(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5));
}

export function scoreSessions(corpus: Corpus, { documents: found, froms, tos }: Occurrences): SessionScores {
  const { entryOf, sessionOf, sessionNos, sessionLengths, meanSessionLength } = corpus;
  const fields = corpus.documents.field;
  const most = Math.min(found.length, sessionNos.length);
  const sessions = new Int32Array(most);
  const own = new Int32Array(most);
  const bulk = new Int32Array(most);
  let last = -1;
  let entries = 0;
  for (let n = 0, entry = -1; n < found.length; n++) {
    const document = found[n] as number;
    if (entryOf[document] !== entry) entries++;
    entry = entryOf[document] as number;
    if (last < 0 || sessions[last] !== sessionOf[entry]) sessions[++last] = sessionOf[entry] as number;
    const field = fields[document] as number;
    ((field & BULK ? bulk : own)[last] as number) +=
      ((tos[n] as number) - (froms[n] as number)) * (FIELD_HALVES[field] as number);
  }

  const weight = idf(last + 1, sessionNos.length);
  const scores = new Float64Array(last + 1).map((_, n) => {
    const ownLength = (sessionLengths.own[sessions[n] as number] as number) / meanSessionLength.own;
    const bulkLength = (sessionLengths.bulk[sessions[n] as number] as number) / meanSessionLength.bulk;
    const said = asSaid(saturate((own[n] as number) / 2, ownLength, SESSION_B));
    return weight * withBulk(said, saturate((bulk[n] as number) / 2, bulkLength, SESSION_B));
  });
  return { idf: weight, sessions: sessions.subarray(0, last + 1), scores, entryIdf: idf(entries, sessionOf.length) };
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
    const count = (((tos[n] as number) - (froms[n] as number)) * (FIELD_HALVES[field] as number)) / 2;
    const mean = field & BULK ? meanDocumentLength.bulk : meanDocumentLength.own;
    const score = saturate(count, (documents.length[document] as number) / mean, ENTRY_B);
    // An entry's own text comes just before what was printed for it.
    scores[last] = field & BULK ? withBulk(scores[last] as number, score) : asSaid(score);
  }
  return { entries: entries.subarray(0, last + 1), scores };
}

function saturate(count: number, relativeLength: number, b: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - b + b * relativeLength));
}

/** Own text starts where printed text ends, so no log outweighs a word that somebody said, however long the talk. */
function asSaid(score: number): number {
  return score === 0 ? 0 : BULK_SHARE * (K1 + 1) + (1 - BULK_SHARE) * score;
}

/** Printed text fills a share of the room that the own text left. */
function withBulk(said: number, bulk: number): number {
  return said + BULK_SHARE * bulk * (1 - said / (K1 + 1));
}
