// Made-up words with the frequencies of real text, so that a search index over them grows as it would on a real history.
import type { SeededRandom } from '../fixtures/seeded-random.js';

export interface SyntheticText {
  /** Most frequent first. */
  readonly vocabulary: readonly string[];
  readonly word: () => string;
  readonly prose: (words: number) => string;
  readonly filePath: () => string;
  readonly codeLine: () => string;
  readonly logLine: () => string;
}

export const times = <T>(count: number, make: (n: number) => T): T[] =>
  Array.from({ length: count }, (_, n) => make(n));

const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function syntheticText({ next, between, skewed }: SeededRandom): SyntheticText {
  const syllable = () => 'bcdfghklmnprstvz'.charAt(between(0, 15)) + 'aeiou'.charAt(between(0, 4));
  const vocabulary = times(60_000, (rank) => times(between(2, rank < 500 ? 3 : 4), syllable).join(''));
  const word = () => vocabulary[skewed(1, vocabulary.length) - 1] ?? '';
  const filePath = () => `src/${word()}/${capital(word())}.kt`;
  // The odd non-ASCII word keeps a reader from being timed on one-byte strings alone.
  const prose = (words: number) => times(words, () => (next() < 0.002 ? 'größe' : word())).join(' ');
  const codeLine = () => `    val ${word()} = ${word()}${capital(word())}(${word()}, "${prose(2)}")`;
  const logLine = () => `[${word()}] ${filePath()}:${between(1, 900)} ${prose(between(2, 7))}`;
  return { vocabulary, word, prose, filePath, codeLine, logLine };
}
