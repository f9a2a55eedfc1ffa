import type { Corpus } from '../index/corpus.js';
import { TITLE } from '../index/documents.js';
import { TITLE_SEQ } from './passages.js';
import type { PassageTable } from './store/read-vectors.js';

/** How near a session is to a query, by those of its passages that the filters let through. */
export interface Nearness {
  readonly passages: number;
  /** The cosines of the nearest passage, of the next (or the same again), and of their centroid. */
  readonly first: number;
  readonly second: number;
  readonly centroid: number;
  /** The nearest passage that is not of the title. */
  readonly place: Place | undefined;
}

export interface Place {
  readonly seq: number;
  readonly part: number;
}

/** The passages of a corpus's session that the filters let through. `row` is its place in the table. */
interface InScope {
  readonly session: number;
  readonly row: number;
  readonly passages: readonly number[];
}

/** By `session_no`. A process that keeps an archive open keeps its table and its latest corpora too. */
const remembered = new WeakMap<Corpus, { table: PassageTable; sessions: ReadonlyMap<number, InScope> }>();

/** By the corpus's number of each session that has such a passage. */
export function nearnessOf(corpus: Corpus, table: PassageTable, query: Float32Array): Map<number, Nearness> {
  const sessions = sessionsInScope(corpus, table);
  const cosines = table.cosines(query, (sessionNo) => sessions.has(sessionNo));
  const found = new Map<number, Nearness>();
  for (const { session, row, passages } of sessions.values())
    found.set(session, measure(passages, cosines, table, row));
  return found;
}

function sessionsInScope(corpus: Corpus, table: PassageTable): ReadonlyMap<number, InScope> {
  const known = remembered.get(corpus);
  if (known?.table === table) return known.sessions;
  const sessionOf = new Map(corpus.sessionNos.map((sessionNo, session) => [sessionNo, session]));
  const sessions = new Map<number, InScope>();
  table.sessionNos.forEach((sessionNo, row) => {
    const session = sessionOf.get(sessionNo);
    const passages = session === undefined ? [] : passagesInScope(corpus, session, table, row);
    if (session !== undefined && passages.length > 0) sessions.set(sessionNo, { session, row, passages });
  });
  remembered.set(corpus, { table, sessions });
  return sessions;
}

/** The corpus has applied the filters to the documents, so a passage counts if its entry's document does. */
function passagesInScope(corpus: Corpus, session: number, table: PassageTable, row: number): number[] {
  const { field, seq, indexNo } = corpus.documents;
  const passages: number[] = [];
  let document = corpus.firstDocuments[session] as number;
  const own = indexNo[document];
  const seqOf = (at: number): number => (field[at] === TITLE ? TITLE_SEQ : (seq[at] as number));
  for (
    let passage = table.firstPassages[row] as number;
    passage < (table.firstPassages[row + 1] as number);
    passage++
  ) {
    const wanted = table.seq[passage] as number;
    while (indexNo[document + 1] === own && seqOf(document) < wanted) document++;
    if (seqOf(document) === wanted && corpus.entryOf[document] !== -1) passages.push(passage);
  }
  return passages;
}

function measure(passages: readonly number[], cosines: Float32Array, table: PassageTable, row: number): Nearness {
  let [first, second, sum, shown] = [-1, -1, 0, -1];
  for (const passage of passages) {
    const cosine = cosines[passage] as number;
    second = Math.max(second, Math.min(first, cosine));
    first = Math.max(first, cosine);
    sum += cosine;
    if (table.seq[passage] !== TITLE_SEQ && (shown < 0 || cosine > (cosines[shown] as number))) shown = passage;
  }
  return {
    passages: passages.length,
    first,
    second: passages.length > 1 ? second : first,
    centroid: sum / passages.length / meanLength(passages.length, table, row),
    place: shown < 0 ? undefined : { seq: table.seq[shown] as number, part: table.part[shown] as number },
  };
}

/** The length of the mean of `count` of a session's vectors, taking them to be as alike as all of them are. */
function meanLength(count: number, { firstPassages, meanLengths }: PassageTable, row: number): number {
  const all = (firstPassages[row + 1] as number) - (firstPassages[row] as number);
  const likeness = all === 1 ? 1 : (all * (meanLengths[row] as number) ** 2 - 1) / (all - 1);
  return Math.sqrt((1 + (count - 1) * Math.max(0, likeness)) / count);
}
