import { distance } from 'fastest-levenshtein';
import type { Database } from '../../sinks/duckdb/engine.js';
import { analyse } from '../../sinks/duckdb/index/terms.js';
import type { Corpus } from './corpus.js';
import { locate, stretchesIn } from './occurrences.js';
import { type Posting, readPostings } from './postings.js';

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
function nearest(corpus: Corpus, word: string, postings: readonly Posting[]): string | undefined {
  const allowed = word.length < 7 ? 1 : 2;
  const letters = (text: string): string => [...text].sort().join('');
  const candidates = new Map<string, { edits: number; postings: Posting[] }>();
  for (const posting of postings) {
    const { surface } = posting.term;
    if (Math.abs(surface.length - word.length) > allowed) continue;
    const steps = distance(word, surface);
    // Two letters that swapped places are one slip.
    const edits = steps === 2 && letters(word) === letters(surface) ? 1 : steps;
    if (edits > allowed) continue;
    if (!candidates.has(surface)) candidates.set(surface, { edits, postings: [] });
    candidates.get(surface)?.postings.push(posting);
  }
  return [...candidates]
    .map(([surface, { edits, postings }]) => ({
      surface,
      edits,
      uses: locate(corpus, stretchesIn(corpus, postings)).documents.length,
    }))
    .filter(({ uses }) => uses > 0)
    .sort((a, b) => a.edits - b.edits || b.uses - a.uses || (a.surface < b.surface ? -1 : 1))[0]?.surface;
}
