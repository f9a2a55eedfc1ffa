import type { EntryKind } from '../../pipeline/kinds.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { type DocumentTable, unpackDocuments } from './document-table.js';
import { BULK, FIELDS, fieldOf, TITLE } from './documents.js';

/** The part of the archive that a search looks at. */
export interface Scope {
  /** SQL over the columns of `_etl.shown_sessions`, and the values that it names. */
  readonly sessionCondition: string;
  readonly parameters: Parameters;
  /** The `session_no` of each session whose title is left out. */
  readonly untitled?: readonly number[];
  /** By `session_no`: the `seq` of each entry that is left out. */
  readonly leftOut?: Readonly<Record<number, readonly number[]>>;
  /** None means every kind, and titles too. */
  readonly kinds: readonly EntryKind[];
  /** Epoch milliseconds: the first that counts, and the first that no longer does. */
  readonly from: number | null;
  readonly to: number | null;
}

/** The words of a session's conversation, and those of all its other entries, without what programs printed. */
interface SessionLength<Value> {
  readonly conversation: Value;
  readonly workings: Value;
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
  readonly sessionLengths: SessionLength<readonly number[]>;
  readonly meanSessionLength: SessionLength<number>;
  /** The words of an entry's own text, and of what a program printed. */
  readonly meanDocumentLength: { readonly own: number; readonly bulk: number };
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
    `SELECT string_agg(concat(index_no, ',', session_no)) AS live
     FROM _etl.indexed JOIN _etl.shown_sessions USING (session_no) WHERE ${sessionCondition}`,
    parameters,
  );
  const pairs: number[] = JSON.parse(`[${live ?? ''}]`);
  const sessionNoOf = new Map<number, number>();
  for (let n = 0; n < pairs.length; n += 2) sessionNoOf.set(pairs[n] as number, pairs[n + 1] as number);
  return sessionNoOf;
}

async function readSegments(db: Database): Promise<Segments> {
  const rows = (await db.blobs('SELECT segment, documents FROM _etl.segments')).sort(([a], [b]) => a - b);
  const { documents, bases } = unpackDocuments(rows.map(([, packed]) => packed));
  return { documents, bases: new Map(rows.map(([segment], n) => [segment, bases[n] as number])) };
}

/** Numbers the sessions and entries that are in the scope, and measures their lengths. */
function selectDocuments(
  documents: DocumentTable,
  sessionNoOf: ReadonlyMap<number, number>,
  scope: Scope,
): Omit<Corpus, keyof Segments> {
  const { indexNo, field } = documents;
  const entryOf = new Int32Array(indexNo.length);
  const sessionOf = new Int32Array(indexNo.length);
  const sessionNos: number[] = [];
  const firstDocuments: number[] = [];
  const conversation: number[] = [];
  const workings: number[] = [];
  const tally: Tally = { entries: 0, own: 0, bulk: 0, bulkWords: 0, conversation: 0, workings: 0 };
  const untitled = new Set(scope.untitled);
  const leaveOut = narrowing(documents, scope);
  for (let start = 0, end = 0; start < indexNo.length; start = end) {
    end = endOfSession(indexNo, start);
    const sessionNo = sessionNoOf.get(indexNo[start] as number);
    if (sessionNo === undefined) {
      entryOf.fill(-1, start, end);
      continue;
    }
    if (field[start] === TITLE && untitled.has(sessionNo)) entryOf[start] = -1;
    leaveOut?.(entryOf, sessionNo, start, end);
    const firstEntry = tally.entries;
    addEntries(tally, documents, entryOf, start, end);
    if (tally.entries === firstEntry) continue;
    sessionOf.fill(sessionNos.length, firstEntry, tally.entries);
    sessionNos.push(sessionNo);
    firstDocuments.push(start);
    conversation.push(tally.conversation);
    workings.push(tally.workings);
  }
  firstDocuments.push(indexNo.length);

  const sum = (lengths: readonly number[]): number => lengths.reduce((a, b) => a + b, 0);
  const [said, worked] = [sum(conversation), sum(workings)];
  const mean = (total: number, count: number): number => total / count || 1;
  return {
    entryOf,
    sessionOf: sessionOf.subarray(0, tally.entries),
    sessionNos,
    firstDocuments,
    sessionLengths: { conversation, workings },
    meanSessionLength: { conversation: mean(said, sessionNos.length), workings: mean(worked, sessionNos.length) },
    meanDocumentLength: { own: mean(said + worked, tally.own), bulk: mean(tally.bulkWords, tally.bulk) },
  };
}

/** The documents of one session lie together. */
function endOfSession(indexNo: Uint32Array, start: number): number {
  const own = indexNo[start];
  let end = start + 1;
  for (const total = indexNo.length; end < total && indexNo[end] === own; ) end++;
  return end;
}

/** Gives -1 to those documents of a session that the scope leaves out. */
type Narrow = (entryOf: Int32Array, sessionNo: number, start: number, end: number) => void;

function narrowing({ field, seq, time }: DocumentTable, { kinds, from, to, leftOut = {} }: Scope): Narrow | undefined {
  if (kinds.length === 0 && from === null && to === null && Object.keys(leftOut).length === 0) return undefined;
  const fields = new Uint8Array(FIELDS).fill(Number(kinds.length === 0));
  for (const kind of kinds) fields[fieldOf(kind)] = fields[fieldOf(kind) | BULK] = 1;
  // A document without a time has 0, and is in no period.
  const first = from === null && to === null ? 0 : Math.max(1, (from ?? 0) / 1000);
  const after = (to ?? Number.POSITIVE_INFINITY) / 1000;
  return (entryOf, sessionNo, start, end) => {
    const without = leftOut[sessionNo] && new Set(leftOut[sessionNo]);
    for (let document = start; document < end; document++) {
      const kind = field[document] as number;
      const when = time[document] as number;
      if (
        fields[kind] === 0 ||
        when < first ||
        when >= after ||
        without?.has(kind === TITLE ? -1 : (seq[document] as number))
      )
        entryOf[document] = -1;
    }
  };
}

/** The entries, the documents of each sort and the words of output so far; and the words of the latest session. */
interface Tally {
  entries: number;
  own: number;
  bulk: number;
  bulkWords: number;
  conversation: number;
  workings: number;
}

/** Numbers the entries of one session. It sees every document of the archive. */
function addEntries(tally: Tally, documents: DocumentTable, entryOf: Int32Array, start: number, end: number): void {
  const { field, inConversation, seq, length } = documents;
  let { entries, own, bulk, bulkWords } = tally;
  let conversation = 0;
  let workings = 0;
  for (let document = start, previous = -2; document < end; document++) {
    if (entryOf[document] === -1) continue;
    const kind = field[document] as number;
    const place = kind === TITLE ? -1 : (seq[document] as number);
    if (place !== previous) entries++;
    previous = place;
    entryOf[document] = entries - 1;
    const words = length[document] as number;
    if (kind & BULK) {
      bulk++;
      bulkWords += words;
    } else {
      own++;
      if (inConversation[document]) conversation += words;
      else workings += words;
    }
  }
  tally.entries = entries;
  tally.own = own;
  tally.bulk = bulk;
  tally.bulkWords = bulkWords;
  tally.conversation = conversation;
  tally.workings = workings;
}
