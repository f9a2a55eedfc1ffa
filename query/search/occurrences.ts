import type { Database } from '../../sinks/duckdb/engine.js';
import { irregularStems, stemOf } from '../../sinks/duckdb/index/stem.js';
import type { Term, Word } from '../../sinks/duckdb/index/terms.js';
import type { Corpus } from './corpus.js';
import type { Pattern } from './parse-query.js';
import { type Posting, readPostings } from './postings.js';

/** A stretch of positions is one number, `first * SPANS + length`, so that a typed array can hold and sort them. */
export const SPANS = 2 ** 16;

/** Where something occurs in a corpus, in order. */
export interface Occurrences {
  readonly stretches: Float64Array;
  /** The document of each. */
  readonly documents: Int32Array;
}

/** Which terms stand for one word of a pattern. */
interface Lookup {
  readonly keyStarts: readonly string[];
  accepts(term: Term): boolean;
}

/** Where each group of patterns occurs, any pattern of a group counting. */
export async function findOccurrences(
  db: Database,
  corpus: Corpus,
  groups: readonly (readonly Pattern[])[],
): Promise<Occurrences[]> {
  const lookups = groups.flat().flatMap(spellingsOf).flat(2);
  const postings = await readPostings(
    db,
    lookups.flatMap((lookup) => lookup.keyStarts),
  );
  const stretchesOf = ({ keyStarts, accepts }: Lookup): Float64Array =>
    stretchesIn(
      corpus,
      keyStarts.flatMap((start) => postings.get(start)?.filter(({ term }) => accepts(term)) ?? []),
    );
  const matchWord = (spellings: Lookup[][]): Float64Array =>
    union(spellings.map((parts) => parts.map(stretchesOf).reduce(followedBy)));
  return groups.map((patterns) =>
    locate(corpus, union(patterns.map((pattern) => spellingsOf(pattern).map(matchWord).reduce(followedBy)))),
  );
}

/** For each word, its ways to occur: whole, or as its parts in a row, which also finds it inside a longer name. */
function spellingsOf({ words, exact, prefix }: Pattern): Lookup[][][] {
  return words.map(({ whole, parts }: Word, n) => {
    const open = prefix && n === words.length - 1;
    const asWhole = [lookupOf(whole, exact, open)];
    if (parts.length === 1) return [asWhole];
    return [asWhole, parts.map((part, p) => lookupOf(part, exact, open && p === parts.length - 1))];
  });
}

function lookupOf(word: string, exact: boolean, prefix: boolean): Lookup {
  if (!prefix) return { keyStarts: [`${stemOf(word)} `], accepts: (term) => !exact || term.surface === word };
  // Keys start with the stem, which can be shorter than the prefix, and can end in another letter.
  const front = /^[a-z]+$/.test(word) ? word.slice(0, word.length > 4 ? 3 : 2) : word.replace(/(?<=^[a-z]{2}).*/, '');
  const irregular = irregularStems(word).filter((stem) => !stem.startsWith(front));
  return {
    keyStarts: [front, ...new Set(irregular.map((stem) => `${stem} `))],
    accepts: (term) => term.surface.startsWith(word),
  };
}

export function stretchesIn({ bases }: Corpus, postings: readonly Posting[]): Float64Array {
  const all = new Float64Array(postings.reduce((sum, { positions }) => sum + positions.length, 0));
  let count = 0;
  let ordered = true;
  for (const { term, segment, positions } of postings) {
    const start = count;
    const offset = (bases.get(segment) ?? 0) * SPANS + term.span;
    for (let n = 0; n < positions.length; n++) all[count++] = (positions[n] as number) * SPANS + offset;
    ordered &&= start === 0 || (all[start - 1] as number) < (all[start] as number);
  }
  return ordered ? all : all.sort();
}

function union(lists: readonly Float64Array[]): Float64Array {
  const [only, ...others] = lists.filter((list) => list.length > 0);
  if (others.length === 0) return only ?? new Float64Array();
  const all = new Float64Array(lists.reduce((sum, list) => sum + list.length, 0));
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return all.sort().filter((stretch, n) => stretch !== all[n - 1]);
}

/** The stretches of `first` that a stretch of `second` follows at once, joined with it. */
function followedBy(first: Float64Array, second: Float64Array): Float64Array {
  const joined: number[] = [];
  let from = 0;
  for (const stretch of first) {
    const length = stretch % SPANS;
    const next = stretch - length + length * SPANS;
    while (from < second.length && (second[from] as number) < stretch) from++;
    for (let n = from; n < second.length && (second[n] as number) < next + SPANS; n++) {
      const following = second[n] as number;
      if (following > next) joined.push(stretch + following - next);
    }
  }
  return Float64Array.from(joined).sort();
}

/** Keeps the stretches that lie in the corpus, and of several that start together, the shortest. */
export function locate({ documents: table, entryOf }: Corpus, all: Float64Array): Occurrences {
  const stretches = new Float64Array(all.length);
  const documents = new Int32Array(all.length);
  let count = 0;
  for (let n = 0, document = 0, end = 0, previous = -1; n < all.length; n++) {
    const position = Math.floor((all[n] as number) / SPANS);
    if (position >= end) {
      document = table.find(position, document);
      end = table.end(document);
    }
    if (position === previous || entryOf[document] === -1) continue;
    previous = position;
    stretches[count] = all[n] as number;
    documents[count++] = document;
  }
  return { stretches: stretches.subarray(0, count), documents: documents.subarray(0, count) };
}
