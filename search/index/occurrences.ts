import type { Database } from '../../sinks/duckdb/engine.js';
import type { Pattern } from '../text/clauses.js';
import { stemOf, stemStarts } from '../text/stem.js';
import type { Term, Word } from '../text/terms.js';
import type { Corpus } from './corpus.js';
import { readPostings } from './postings.js';
import { followedBy, type Stretches, union } from './stretches.js';

/** Where something occurs in a corpus. */
export interface Occurrences extends Stretches {
  /** The documents of the corpus that hold any, in order. Stretches in other documents are left where they are. */
  readonly documents: Int32Array;
  /** For each of those documents, the index of its first stretch, and of the one after its last. */
  readonly froms: Int32Array;
  readonly tos: Int32Array;
}

/** Which terms stand for one word of a pattern. */
interface TermChoice {
  readonly keyStarts: readonly string[];
  accepts(term: Term): boolean;
}

/** Where each group of patterns occurs, any pattern of a group counting. */
export async function findOccurrences(
  db: Database,
  loading: Corpus | Promise<Corpus>,
  groups: readonly (readonly Pattern[])[],
): Promise<Occurrences[]> {
  const choices = groups.flat().flatMap(spellingsOf).flat(2);
  const wanted = choices.flatMap((choice) => choice.keyStarts);
  const [corpus, postings] = await Promise.all([loading, readPostings(db, wanted)]);
  const stretchesOf = ({ keyStarts, accepts }: TermChoice): Stretches => {
    const lists = keyStarts.flatMap((start) => postings.get(start) ?? []).filter(({ term }) => accepts(term));
    return union(lists.map((list) => list.stretches(corpus.bases)));
  };
  const matchWord = (spellings: TermChoice[][]): Stretches =>
    union(spellings.map((parts) => parts.map(stretchesOf).reduce(followedBy)));
  return groups.map((patterns) =>
    locate(corpus, union(patterns.map((pattern) => spellingsOf(pattern).map(matchWord).reduce(followedBy)))),
  );
}

/** For each word, its ways to occur: whole, or as its parts in a row, which also finds it inside a longer name. */
function spellingsOf({ words, exact, prefix }: Pattern): TermChoice[][][] {
  return words.map(({ whole, parts }: Word, n) => {
    const open = prefix && n === words.length - 1;
    const asWhole = [termsFor(whole, exact, open)];
    if (parts.length === 1) return [asWhole];
    return [asWhole, parts.map((part, p) => termsFor(part, exact, open && p === parts.length - 1))];
  });
}

function termsFor(word: string, exact: boolean, prefix: boolean): TermChoice {
  if (!prefix) return { keyStarts: [`${stemOf(word)} `], accepts: (term) => !exact || term.surface === word };
  return { keyStarts: stemStarts(word), accepts: (term) => term.surface.startsWith(word) };
}

const STRIDE = 16;

/** Groups stretches by their documents. */
export function locate(corpus: Corpus, { starts, lengths }: Stretches): Occurrences {
  const most = Math.min(starts.length, corpus.entryOf.length);
  const [documents, froms, tos] = [new Int32Array(most), new Int32Array(most), new Int32Array(most)];
  const count = group(corpus.documents.end, corpus.entryOf, starts, documents, froms, tos);
  return { starts, lengths, documents: documents.subarray(0, count), froms, tos };
}

/** Fills the last three, and returns how many documents it found. */
function group(
  ends: Uint32Array,
  entryOf: Int32Array,
  starts: Int32Array,
  documents: Int32Array,
  froms: Int32Array,
  tos: Int32Array,
): number {
  const total = starts.length;
  const lastStride = ends.length - STRIDE;
  let count = 0;
  for (let at = 0, document = 0; at < total; document++) {
    const from = at;
    const start = starts[at++] as number;
    let end = ends[document] as number;
    if (end <= start) {
      // Long steps first: a rare word in a large archive skips most documents.
      while (document < lastStride && (ends[document + STRIDE] as number) <= start) document += STRIDE;
      do end = ends[++document] as number;
      while (end <= start);
    }
    while (at < total && (starts[at] as number) < end) at++;
    if (entryOf[document] === -1) continue;
    documents[count] = document;
    froms[count] = from;
    tos[count++] = at;
  }
  return count;
}
