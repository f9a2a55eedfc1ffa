import { BULK, fieldOf, TITLE } from '../../sinks/duckdb/index/documents.js';
import type { Corpus } from './corpus.js';
import type { Occurrences } from './occurrences.js';

const K1 = 1.2;
const SESSION_B = 0.75;
/** A long entry is seldom long by padding, so its length counts for less. */
const ENTRY_B = 0.3;
/** The most that printed text can score, as a share of the most that own text can. It is also the least for own text. */
const BULK_SHARE = 0.2;

/** What one occurrence counts for, by field. The agent's workings count for less than the conversation. */
export const FIELD_WEIGHTS = new Float64Array(2 * BULK).fill(1);
FIELD_WEIGHTS[TITLE] = 3;
for (const kind of ['thought', 'compaction', 'tool', 'file_view'] as const) FIELD_WEIGHTS[fieldOf(kind)] = 0.5;

/** The BM25 scores of one clause, for the sessions and the entries that have it, each in order. */
export interface ClauseScores {
  readonly sessionIdf: number;
  readonly entryIdf: number;
  readonly sessions: number[];
  readonly sessionScores: number[];
  readonly entries: number[];
  readonly entryScores: number[];
}

export function idf(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5));
}

export function shareOf(field: number): number {
  return field & BULK ? BULK_SHARE : 1;
}

export function scoreClause(corpus: Corpus, { documents: found, froms, tos }: Occurrences): ClauseScores {
  const { documents, entryOf, sessionOf, sessionLengths, meanSessionLength, meanDocumentLength } = corpus;
  const sessions: number[] = [];
  const own: number[] = [];
  const bulk: number[] = [];
  const entries: number[] = [];
  const entryOwn: number[] = [];
  const entryBulk: number[] = [];

  for (let n = 0; n < found.length; n++) {
    const document = found[n] as number;
    const field = documents.field(document);
    const count = ((tos[n] as number) - (froms[n] as number)) * (FIELD_WEIGHTS[field] as number);
    const entry = entryOf[document] as number;
    const session = sessionOf[entry] as number;
    if (sessions.length === 0 || sessions[sessions.length - 1] !== session) {
      sessions.push(session);
      own.push(0);
      bulk.push(0);
    }
    ((field & BULK ? bulk : own)[sessions.length - 1] as number) += count;

    const length = documents.length(document) / (field & BULK ? meanDocumentLength.bulk : meanDocumentLength.own);
    if (entries.length === 0 || entries[entries.length - 1] !== entry) {
      entries.push(entry);
      entryOwn.push(0);
      entryBulk.push(0);
    }
    (field & BULK ? entryBulk : entryOwn)[entries.length - 1] = saturate(count, length, ENTRY_B);
  }

  const sessionIdf = idf(sessions.length, corpus.sessionNos.length);
  const entryIdf = idf(entries.length, sessionOf.length);
  const sessionScores = sessions.map((session, n) => {
    const ownLength = (sessionLengths.own[session] as number) / meanSessionLength.own;
    const bulkLength = (sessionLengths.bulk[session] as number) / meanSessionLength.bulk;
    return (
      sessionIdf *
      withBulk(saturate(own[n] as number, ownLength, SESSION_B), saturate(bulk[n] as number, bulkLength, SESSION_B))
    );
  });
  return {
    sessionIdf,
    entryIdf,
    sessions,
    sessionScores,
    entries,
    entryScores: entryOwn.map((score, n) => entryIdf * withBulk(score, entryBulk[n] as number)),
  };
}

function saturate(count: number, relativeLength: number, b: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - b + b * relativeLength));
}

/** Own text starts where printed text ends, so no log outweighs a word that somebody said, however long the talk. */
function withBulk(own: number, bulk: number): number {
  const said = own === 0 ? 0 : BULK_SHARE * (K1 + 1) + (1 - BULK_SHARE) * own;
  return said + BULK_SHARE * bulk * (1 - said / (K1 + 1));
}
