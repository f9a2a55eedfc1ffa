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

type Segments = Pick<Corpus, 'documents' | 'bases'>;

/** An open archive never changes, so a process that keeps it open reads its documents once. */
const remembered = new WeakMap<Database, { segments: Segments; corpora: Map<string, Corpus> }>();
/** A corpus takes 8 bytes for each document of the archive. */
const CORPORA_KEPT = 4;

/** `db` must be open for reading only. */
export async function loadCorpus(db: Database, scope: Scope): Promise<Corpus> {
  const known = remembered.get(db);
  const key = JSON.stringify(scope);
  const corpus = known?.corpora.get(key);
  if (corpus) return corpus;

  const [sessionNoOf, segments] = await Promise.all([readLiveSessions(db, scope), known?.segments ?? readSegments(db)]);
  const loaded = { ...segments, ...selectDocuments(segments.documents, sessionNoOf, scope) };
  const corpora = new Map([...(known?.corpora ?? []), [key, loaded] as const].slice(-CORPORA_KEPT));
  remembered.set(db, { segments, corpora });
  return loaded;
}

/** The `session_no` of each live `index_no` in the scope. One string crosses from DuckDB much sooner than many rows. */
async function readLiveSessions(db: Database, { sessionCondition, parameters }: Scope): Promise<Map<number, number>> {
  const { live } = await db.row<{ live: string | null }>(
    `SELECT string_agg(concat('[', index_no, ',', session_no, ']')) AS live
     FROM _etl.indexed JOIN _etl.shown_sessions USING (session_no) WHERE ${sessionCondition}`,
    parameters,
  );
  return new Map(JSON.parse(`[${live ?? ''}]`));
}

async function readSegments(db: Database): Promise<Segments> {
  const rows = await db.rowsApart<{ segment: number; documents: Uint8Array }>(
    'SELECT segment, documents FROM _etl.segments',
  );
  rows.sort((a, b) => a.segment - b.segment);
  const { documents, bases } = unpackDocuments(rows.map((row) => row.documents));
  return { documents, bases: new Map(rows.map(({ segment }, n) => [segment, bases[n] as number])) };
}

// In place of an entry's `seq`, which is never negative.
const TITLE_SEQ = -1;
const NONE_YET = -2;

/** Numbers the sessions and entries that are in the scope, and measures their lengths. */
function selectDocuments(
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

  let indexNo = -1;
  let sessionNo: number | undefined;
  let seq = NONE_YET;
  for (let document = 0; document < documents.end.length; document++) {
    if (documents.indexNo[document] !== indexNo) {
      indexNo = documents.indexNo[document] as number;
      sessionNo = sessionNoOf.get(indexNo);
      seq = NONE_YET;
    }
    const field = documents.field[document] as number;
    if (sessionNo === undefined || fields[field] === 0) continue;
    if (timed && !((documents.time[document] as number) >= first && (documents.time[document] as number) < after))
      continue;
    if (seq === NONE_YET) {
      session = sessionNos.push(sessionNo) - 1;
      firstDocuments.push(document);
      own.push(0);
      bulk.push(0);
    }
    const previousSeq = seq;
    seq = field === TITLE ? TITLE_SEQ : (documents.seq[document] as number);
    if (seq !== previousSeq) sessionOf[++entry] = session;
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
