import type { EntryKind } from '../../pipeline/model.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { type DocumentTable, unpackDocuments } from './document-table.js';
import { BULK, FIELDS, fieldOf, TITLE } from './documents.js';

/** The part of the archive that a search looks at. */
export interface Scope {
  /** SQL over the columns of `_etl.shown_sessions`, and the values that it names. */
  readonly sessionCondition: string;
  readonly parameters: Parameters;
  /** None means every kind, and titles too. */
  readonly kinds: readonly EntryKind[];
  /** Epoch milliseconds: the first that counts, and the first that no longer does. */
  readonly from: number | null;
  readonly to: number | null;
}

/** Words of an entry's own text, and words that programs printed. */
export interface Lengths<Value> {
  readonly own: Value;
  readonly bulk: Value;
}

/** The live documents that pass a filter. Sessions and entries are numbered densely, for use as array indexes. */
export interface Corpus {
  readonly documents: DocumentTable;
  /** The first position of each segment, by its number. */
  readonly bases: ReadonlyMap<number, number>;
  /** By document; -1 for one that is dead or filtered out. */
  readonly entryOf: Int32Array;
  /** By entry. A title counts as an entry, and the entries of a session lie together, in order. */
  readonly sessionOf: Int32Array;
  /** By session: its `session_no`. */
  readonly sessionNos: readonly number[];
  /** By session: its first document. One more number marks the end of the last. */
  readonly firstDocuments: readonly number[];
  readonly sessionLengths: Lengths<readonly number[]>;
  readonly meanSessionLength: Lengths<number>;
  readonly meanDocumentLength: Lengths<number>;
}

export async function loadCorpus(db: Database, scope: Scope): Promise<Corpus> {
  const [{ live }, segments] = await Promise.all([
    db.row<{ live: string | null }>(
      `SELECT string_agg(concat(index_no, ',', session_no)) AS live
     FROM _etl.indexed JOIN _etl.shown_sessions USING (session_no) WHERE ${scope.sessionCondition}`,
      scope.parameters,
    ),
    db.rowsApart<{ segment: number; documents: Uint8Array }>('SELECT segment, documents FROM _etl.segments'),
  ]);
  const pairs: number[] = JSON.parse(`[${live ?? ''}]`);
  const sessionNoOf = new Map<number, number>();
  for (let n = 0; n < pairs.length; n += 2) sessionNoOf.set(pairs[n] as number, pairs[n + 1] as number);

  segments.sort((a, b) => a.segment - b.segment);
  const { documents, bases } = unpackDocuments(segments.map((segment) => segment.documents));
  return {
    documents,
    bases: new Map(segments.map(({ segment }, n) => [segment, bases[n] as number])),
    ...survey(documents, sessionNoOf, scope),
  };
}

function survey(
  documents: DocumentTable,
  sessionNoOf: ReadonlyMap<number, number>,
  { kinds, from, to }: Scope,
): Omit<Corpus, 'documents' | 'bases'> {
  const fields = new Uint8Array(FIELDS).fill(Number(kinds.length === 0));
  for (const kind of kinds) fields[fieldOf(kind)] = fields[fieldOf(kind) | BULK] = 1;
  const timed = from !== null || to !== null;
  const [first, after] = [Math.max(1, (from ?? 0) / 1000), (to ?? Number.POSITIVE_INFINITY) / 1000];
  const entryOf = new Int32Array(documents.end.length).fill(-1);
  const sessionOf = new Int32Array(documents.end.length);
  const sessionNos: number[] = [];
  const firstDocuments: number[] = [];
  const own: number[] = [];
  const bulk: number[] = [];
  let bulkDocuments = 0;
  let ownDocuments = 0;
  let entry = -1;
  let session = -1;

  for (
    let document = 0, indexNo = -1, sessionNo: number | undefined, place = -2;
    document < documents.end.length;
    document++
  ) {
    if ((documents.indexNo[document] as number) !== indexNo) {
      indexNo = documents.indexNo[document] as number;
      sessionNo = sessionNoOf.get(indexNo);
      place = -2;
    }
    const field = documents.field[document] as number;
    if (sessionNo === undefined || fields[field] === 0) continue;
    if (timed && !((documents.time[document] as number) >= first && (documents.time[document] as number) < after))
      continue;
    if (place === -2) {
      session = sessionNos.push(sessionNo) - 1;
      firstDocuments.push(document);
      own.push(0);
      bulk.push(0);
    }
    const seq = field === TITLE ? -1 : (documents.seq[document] as number);
    if (seq !== place) sessionOf[++entry] = session;
    place = seq;
    entryOf[document] = entry;
    ((field & BULK ? bulk : own)[session] as number) += documents.length[document] as number;
    if (field & BULK) bulkDocuments++;
    else ownDocuments++;
  }

  const mean = (lengths: readonly number[], count: number): number => lengths.reduce((a, b) => a + b, 0) / count || 1;
  return {
    entryOf,
    sessionOf: sessionOf.subarray(0, entry + 1),
    sessionNos,
    firstDocuments: [...firstDocuments, documents.end.length],
    sessionLengths: { own, bulk },
    meanSessionLength: { own: mean(own, own.length), bulk: mean(bulk, bulk.filter(Boolean).length) },
    meanDocumentLength: { own: mean(own, ownDocuments), bulk: mean(bulk, bulkDocuments) },
  };
}
