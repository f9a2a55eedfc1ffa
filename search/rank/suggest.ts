import { distance } from 'fastest-levenshtein';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { locate } from '../index/occurrences.js';
import { type PostingList, readPostings } from '../index/postings.js';
import { analyse } from '../text/terms.js';

/** Each costs a read of the words under two letters. */
const MAX_CORRECTIONS = 3;
const SHORTEST = 4;

/** The query, with its unknown words replaced by the nearest known ones. Null if there are none. */
export async function suggest(
  db: Database,
  corpus: Corpus,
  query: string,
  unknown: readonly string[],
): Promise<string | null> {
  const words = unknown.filter((word) => word.length >= SHORTEST && /^\p{L}+$/u.test(word)).slice(0, MAX_CORRECTIONS);
  // The first letter is seldom wrong, unless it is one too many or has swapped with the second.
  const initials = (word: string): string[] => [...new Set([...word].slice(0, 2))];
  const postings = await readPostings(db, words.flatMap(initials));
  const corrections = new Map(
    words.map((word) => [
      word,
      nearest(
        corpus,
        word,
        initials(word).flatMap((initial) => postings.get(initial) ?? []),
      ),
    ]),
  );
  const corrected = query.replace(/[\p{L}\p{M}\p{N}_]+/gu, (word) => corrections.get(analyse(word).whole) ?? word);
  return corrected === query ? null : corrected;
}

/** The fewest edits away, and of those the most used. */
function nearest(corpus: Corpus, word: string, lists: readonly PostingList[]): string | undefined {
  const allowed = word.length < 7 ? 1 : 2;
  const letters = (text: string): string => [...text].sort().join('');
  const candidates = lists.flatMap(({ term: { surface }, stretches }) => {
    if (Math.abs(surface.length - word.length) > allowed) return [];
    const steps = distance(word, surface);
    // Two letters that swapped places are one slip.
    const edits = steps === 2 && letters(word) === letters(surface) ? 1 : steps;
    const uses = edits > allowed ? 0 : locate(corpus, stretches(corpus.bases)).documents.length;
    return uses > 0 ? { surface, edits, uses } : [];
  });
  return candidates.sort((a, b) => a.edits - b.edits || b.uses - a.uses || (a.surface < b.surface ? -1 : 1))[0]
    ?.surface;
}
