import type { EntryKind } from '../../pipeline/kinds.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { type DocumentTable, unpackDocuments } from './document-table.js';
import { BULK, FIELDS, fieldOf, TITLE } from './documents.js';
import { firstAtLeast } from './stretches.js';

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

/** Numbers the sessions and entries that are in the scope, and measures their lengths. */
function selectDocuments(
  documents: DocumentTable,
  sessionNoOf: ReadonlyMap<number, number>,
  { kinds, from, to, untitled, leftOut }: Scope,
): Omit<Corpus, keyof Segments> {
  const fields = new Uint8Array(FIELDS).fill(Number(kinds.length === 0));
  for (const kind of kinds) fields[fieldOf(kind)] = fields[fieldOf(kind) | BULK] = 1;
  // A document without a time has 0, and is in no period.
  const first = from === null && to === null ? 0 : Math.max(1, (from ?? 0) / 1000);
  const after = (to ?? Number.POSITIVE_INFINITY) / 1000;

  const { indexNo, field, inConversation, seq, time, length } = documents;
  const entryOf = new Int32Array(indexNo.length).fill(-1);
  const sessionOf = new Int32Array(indexNo.length);
  // Three numbers for each session: the words of its workings, of its output, and of its conversation.
  const words = new Float64Array(3 * sessionNoOf.size);
  const documentCounts = new Int32Array(2);
  const sessionNos: number[] = [];
  const firstDocuments: number[] = [];
  let entries = 0;

  /** The documents of one session lie together. This loop sees every document of the archive, so it is kept small. */
  const addEntries = (session: number, start: number, end: number, without?: ReadonlySet<number>): boolean => {
    let entry = entries - 1;
    for (let document = start, previous = -2; document < end; document++) {
      const kind = field[document] as number;
      if (fields[kind] === 0 || (time[document] as number) < first || (time[document] as number) >= after) continue;
      const place = kind === TITLE ? -1 : (seq[document] as number);
      if (without?.has(place)) continue;
      if (place !== previous) sessionOf[++entry] = session;
      previous = place;
      entryOf[document] = entry;
      (words[3 * session + (kind & BULK) + 2 * (inConversation[document] as number)] as number) += length[
        document
      ] as number;
      (documentCounts[kind & BULK] as number)++;
    }
    const any = entry >= entries;
    entries = entry + 1;
    return any;
  };
  const withoutTitle = new Set(untitled);
  for (let start = 0, end = 0; start < indexNo.length; start = end) {
    end = firstAtLeast(indexNo, (indexNo[start] as number) + 1, start);
    const sessionNo = sessionNoOf.get(indexNo[start] as number);
    if (sessionNo === undefined) continue;
    const titles = Number(field[start] === TITLE && withoutTitle.has(sessionNo));
    const without = leftOut?.[sessionNo];
    if (!addEntries(sessionNos.length, start + titles, end, without && new Set(without))) continue;
    sessionNos.push(sessionNo);
    firstDocuments.push(start);
  }

  const lengthsOf = (part: number): number[] => sessionNos.map((_, session) => words[3 * session + part] as number);
  const [workings, bulk, conversation] = [lengthsOf(0), lengthsOf(BULK), lengthsOf(2)];
  const sum = (lengths: readonly number[]): number => lengths.reduce((a, b) => a + b, 0);
  const mean = (total: number, count = 0): number => total / count || 1;
  return {
    entryOf,
    sessionOf: sessionOf.subarray(0, entries),
    sessionNos,
    firstDocuments: [...firstDocuments, indexNo.length],
    sessionLengths: { conversation, workings },
    meanSessionLength: {
      conversation: mean(sum(conversation), sessionNos.length),
      workings: mean(sum(workings), sessionNos.length),
    },
    meanDocumentLength: {
      own: mean(sum(conversation) + sum(workings), documentCounts[0]),
      bulk: mean(sum(bulk), documentCounts[BULK]),
    },
  };
}
