import { distance } from 'fastest-levenshtein';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { BULK, fieldOf, TITLE } from '../index/documents.js';
import { locate, type Occurrences } from '../index/occurrences.js';
import type { KeyTest } from '../index/posting-blocks.js';
import { type PostingList, readPostings } from '../index/postings.js';
import { union } from '../index/stretches.js';
import { IRREGULAR_FORMS, stemOf } from '../text/stem.js';

/** Each costs a read of the words that start with either of two letters. */
const MAX_CORRECTIONS = 3;
const MAX_NEAR_WORDS = 8;
const SHORTEST = 4;
const SPACE = 0x20;

// A word that some session has is a slip only on better evidence.
const SHORTEST_KNOWN = 5;
const FEW_SESSIONS = 2;
const FEW_SHARE = 0.01;
/** The other word is said this many times as often. */
const LEAD = 3;

/** A word of the query, and where it occurs as typed. */
export interface TypedWord {
  readonly word: string;
  readonly occurrences: Occurrences;
}

/** A word that may have been meant, and where it occurs in any form. */
export interface NearWord extends TypedWord {
  /** It has the typed word's letters in another order. */
  readonly isSwap: boolean;
}

/** For each of these words that may be a slip, the words that are nearest to it, the most used first. */
export async function findNearWords(
  db: Database,
  corpus: Corpus,
  typed: readonly TypedWord[],
): Promise<Map<string, NearWord[]>> {
  const doubted = typed
    .filter((each) => /^\p{L}+$/u.test(each.word) && mayBeSlip(corpus, each))
    .sort((a, b) => usesOf(a) - usesOf(b))
    .slice(0, MAX_CORRECTIONS);
  const found = doubted.map(async (each) => {
    const near = await (usesOf(each) === 0 ? nearUnknown(db, corpus, each.word) : nearKnown(db, corpus, each));
    return near.length > 0 ? [[each.word, near] as const] : [];
  });
  return new Map((await Promise.all(found)).flat());
}

function usesOf({ occurrences }: TypedWord): number {
  return occurrences.documents.length;
}

function mayBeSlip(
  { entryOf, sessionOf, sessionNos }: Corpus,
  { word, occurrences: { documents } }: TypedWord,
): boolean {
  if (word.length < (documents.length === 0 ? SHORTEST : SHORTEST_KNOWN)) return false;
  const few = Math.max(FEW_SESSIONS, FEW_SHARE * sessionNos.length);
  const sessions = new Set<number | undefined>();
  return documents.every((document) => sessions.add(sessionOf[entryOf[document] as number]).size <= few);
}

async function nearUnknown(db: Database, corpus: Corpus, word: string): Promise<NearWord[]> {
  const allowed = word.length < 7 ? 1 : 2;
  // An irregular form is filed under a stem that may not be near: `stuck` under `stick`.
  const irregular = IRREGULAR_FORMS.filter((form) => editsBetween(word, form) <= allowed);
  const postings = await Promise.all([
    // The first letter is seldom wrong, unless it is one too many or has swapped with the second.
    readPostings(db, [...word].slice(0, 2), mayBeNear(word, allowed)),
    readPostings(
      db,
      irregular.map((form) => `${stemOf(form)} `),
    ),
  ]);
  return nearest(
    corpus,
    word,
    allowed,
    postings.flatMap((lists) => [...lists.values()].flat()),
  );
}

/** Most rare words are meant. So only one slip is tried, and none in the first two letters, which makes the read small. */
async function nearKnown(db: Database, corpus: Corpus, typed: TypedWord): Promise<NearWord[]> {
  const { word } = typed;
  const postings = await readPostings(db, [[...word].slice(0, 2).join('')], mayBeNear(word, 1));
  const { field, inConversation } = corpus.documents;
  const timesSaid = ({ occurrences }: TypedWord): number =>
    occurrences.documents.filter((document) => inConversation[document]).length;
  // Agents spell well. Where one wrote the word, it is real, or a slip that was quoted, which swapped letters give away.
  const isWritten = typed.occurrences.documents.some((document) => {
    const kind = field[document] as number;
    return kind === TITLE || (!(kind & BULK) && kind !== fieldOf('prompt') && kind !== fieldOf('reply'));
  });
  const least = Math.max(1, LEAD * timesSaid(typed));
  return nearest(corpus, word, 1, [...postings.values()].flat()).filter(
    (near) => (near.isSwap || !isWritten) && timesSaid(near) >= least && usesOf(near) >= usesOf(typed),
  );
}

/** Rules out most keys cheaply: a stem may have a foreign letter for each edit, and the stemmer may change its last. */
function mayBeNear(word: string, allowed: number): KeyTest {
  const isInWord = new Uint8Array(0x10000);
  for (let n = 0; n < word.length; n++) isInWord[word.charCodeAt(n)] = 1;
  return (key) => {
    let foreign = 0;
    for (let n = 1; foreign <= allowed && key[n] !== SPACE; n++)
      foreign += 1 - (isInWord[key[n - 1] as number] as number);
    return foreign <= allowed;
  };
}

/** Those that are the fewest edits away, one for each stem. */
function nearest(corpus: Corpus, word: string, allowed: number, lists: readonly PostingList[]): NearWord[] {
  const placesOf = (some: readonly PostingList[]): Occurrences =>
    locate(corpus, union(some.map(({ stretches }) => stretches(corpus.bases))));
  const typedStem = stemOf(word);
  const spellings = lists.flatMap((list) => {
    const { surface, stem } = list.term;
    if (stem === typedStem || Math.abs(surface.length - word.length) > allowed) return [];
    const edits = editsBetween(word, surface);
    const uses = edits > allowed ? 0 : placesOf([list]).documents.length;
    return uses > 0 ? { surface, stem, edits, uses } : [];
  });
  spellings.sort((a, b) => a.edits - b.edits || b.uses - a.uses || (a.surface < b.surface ? -1 : 1));
  return spellings
    .filter(
      ({ stem, edits }, n) => edits === spellings[0]?.edits && spellings.findIndex((each) => each.stem === stem) === n,
    )
    .slice(0, MAX_NEAR_WORDS)
    .map(({ surface, stem }) => ({
      word: surface,
      occurrences: placesOf(lists.filter(({ term }) => term.stem === stem)),
      isSwap: haveSameLetters(word, surface),
    }));
}

/** Two letters that swapped places are one slip. */
function editsBetween(a: string, b: string): number {
  const steps = distance(a, b);
  return steps === 2 && haveSameLetters(a, b) ? 1 : steps;
}

function haveSameLetters(a: string, b: string): boolean {
  return [...a].sort().join('') === [...b].sort().join('');
}
