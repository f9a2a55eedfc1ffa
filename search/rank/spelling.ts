import { distance } from 'fastest-levenshtein';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { locate } from '../index/occurrences.js';
import type { KeyTest } from '../index/posting-blocks.js';
import { type PostingList, readPostings } from '../index/postings.js';

/** Each costs a read of the words that start with either of two letters. */
const MAX_CORRECTIONS = 3;
const SHORTEST = 4;
/** A correction is clear if it is used this many times as often as any other word that is as near. */
const CLEAR_LEAD = 2;
const SPACE = 0x20;

export interface Correction {
  readonly word: string;
  /** No other word is about as likely. */
  readonly isClear: boolean;
}

/** The nearest known word, for each of these unknown ones that has one. */
export async function findCorrections(
  db: Database,
  corpus: Corpus,
  unknown: readonly string[],
): Promise<Map<string, Correction>> {
  const words = unknown.filter((word) => word.length >= SHORTEST && /^\p{L}+$/u.test(word)).slice(0, MAX_CORRECTIONS);
  const found = words.map(async (word) => {
    // The first letter is seldom wrong, unless it is one too many or has swapped with the second.
    const postings = await readPostings(db, [...word].slice(0, 2), mayBeNear(word));
    const correction = nearest(corpus, word, [...postings.values()].flat());
    return correction ? [[word, correction] as const] : [];
  });
  return new Map((await Promise.all(found)).flat());
}

function editsAllowed(word: string): number {
  return word.length < 7 ? 1 : 2;
}

/** Rules out most keys cheaply: a stem may have a foreign letter for each edit, and the stemmer may change its last. */
function mayBeNear(word: string): KeyTest {
  const isInWord = new Uint8Array(0x10000);
  for (let n = 0; n < word.length; n++) isInWord[word.charCodeAt(n)] = 1;
  const allowed = editsAllowed(word);
  return (key) => {
    let foreign = 0;
    for (let n = 1; foreign <= allowed && key[n] !== SPACE; n++)
      foreign += 1 - (isInWord[key[n - 1] as number] as number);
    return foreign <= allowed;
  };
}

/** The fewest edits away, and of those the most used. */
function nearest(corpus: Corpus, word: string, lists: readonly PostingList[]): Correction | undefined {
  const allowed = editsAllowed(word);
  const letters = (text: string): string => [...text].sort().join('');
  const candidates = lists.flatMap(({ term: { surface, stem }, stretches }) => {
    if (Math.abs(surface.length - word.length) > allowed) return [];
    const steps = distance(word, surface);
    // Two letters that swapped places are one slip.
    const edits = steps === 2 && letters(word) === letters(surface) ? 1 : steps;
    const uses = edits > allowed ? 0 : locate(corpus, stretches(corpus.bases)).documents.length;
    return uses > 0 ? { surface, stem, edits, uses } : [];
  });
  const [best] = candidates.sort((a, b) => a.edits - b.edits || b.uses - a.uses || (a.surface < b.surface ? -1 : 1));
  if (!best) return undefined;
  const rival = candidates.find(({ stem, edits }) => stem !== best.stem && edits === best.edits);
  return { word: best.surface, isClear: best.uses >= CLEAR_LEAD * (rival?.uses ?? 0) };
}
