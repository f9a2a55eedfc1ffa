import { BULK, fieldOf, TITLE } from '../../sinks/duckdb/index/documents.js';
import type { Corpus } from './corpus.js';
import type { Occurrences } from './occurrences.js';

const K1 = 1.2;
const SESSION_B = 0.75;
/** A long entry is seldom long by padding, so its length counts for less. */
const ENTRY_B = 0.3;
/** The most that printed text can score, as a share of the most that own text can. It is also the least for own text. */
export const BULK_SHARE = 0.2;

/** What one occurrence counts for, by field. The agent's workings count for less than the conversation. */
const FIELD_WEIGHTS = new Float64Array(2 * BULK).fill(1);
FIELD_WEIGHTS[TITLE] = 3;
for (const kind of ['thought', 'compaction', 'tool', 'file_view'] as const) FIELD_WEIGHTS[fieldOf(kind)] = 0.5;

/** The BM25 scores of one clause, for the sessions and the entries that have it, each in order. */
export interface ClauseScores {
  readonly sessionIdf: number;
  readonly entryIdf: number;
  readonly sessions: Int32Array;
  readonly sessionScores: Float64Array;
  readonly entries: Int32Array;
  /** Without the idf. */
  readonly entryScores: Float64Array;
}

export function idf(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5));
}

export function scoreClause(corpus: Corpus, { documents: found, froms, tos }: Occurrences): ClauseScores {
  const { documents, entryOf, sessionOf, sessionNos, sessionLengths, meanSessionLength, meanDocumentLength } = corpus;
  const most = Math.min(found.length, sessionNos.length);
  const sessions = new Int32Array(most);
  const own = new Float64Array(most);
  const bulk = new Float64Array(most);
  const entries = new Int32Array(found.length);
  const entryScores = new Float64Array(found.length);
  // The latest session and entry.
  let s = -1;
  let e = -1;

  for (let n = 0; n < found.length; n++) {
    const document = found[n] as number;
    const field = documents.field[document] as number;
    const count = ((tos[n] as number) - (froms[n] as number)) * (FIELD_WEIGHTS[field] as number);
    const entry = entryOf[document] as number;
    if (s < 0 || sessions[s] !== sessionOf[entry]) sessions[++s] = sessionOf[entry] as number;
    if (e < 0 || entries[e] !== entry) entries[++e] = entry;
    // An entry's own text comes just before what was printed for it.
    if (field & BULK) {
      (bulk[s] as number) += count;
      const length = (documents.length[document] as number) / meanDocumentLength.bulk;
      entryScores[e] = withBulk(entryScores[e] as number, saturate(count, length, ENTRY_B));
    } else {
      (own[s] as number) += count;
      entryScores[e] = asSaid(
        saturate(count, (documents.length[document] as number) / meanDocumentLength.own, ENTRY_B),
      );
    }
  }

  const sessionIdf = idf(s + 1, sessionNos.length);
  const sessionScores = own.subarray(0, s + 1).map((count, n) => {
    const ownLength = (sessionLengths.own[sessions[n] as number] as number) / meanSessionLength.own;
    const bulkLength = (sessionLengths.bulk[sessions[n] as number] as number) / meanSessionLength.bulk;
    return (
      sessionIdf *
      withBulk(asSaid(saturate(count, ownLength, SESSION_B)), saturate(bulk[n] as number, bulkLength, SESSION_B))
    );
  });
  return {
    sessionIdf,
    entryIdf: idf(e + 1, sessionOf.length),
    sessions: sessions.subarray(0, s + 1),
    sessionScores,
    entries: entries.subarray(0, e + 1),
    entryScores,
  };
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
