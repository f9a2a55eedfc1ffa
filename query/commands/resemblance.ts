import { type KeyLine, numbersOf, type Signature, wordsOf } from './error-signature.js';

export interface Resemblance {
  /** The stored line that is most like the error. */
  readonly line: string;
  /** Above 0 and up to 1, over all the key lines. */
  readonly score: number;
  /** No key line was there word for word, or most of them were missing. */
  readonly partial: boolean;
}

/** A similar line has at least this share of a key line's distinctive words. */
const LEAST_SHARE = 0.75;

/** Null unless one of the stored lines is one of the error's key lines, or nearly so. */
export function resemblance({ lines }: Signature, stored: readonly string[]): Resemblance | null {
  const candidates = stored.map((line) => ({ line, words: wordsOf(line) }));
  let best = { line: '', share: 0 };
  let sum = 0;
  for (const key of lines) {
    let most = 0;
    for (const { line, words } of candidates) {
      const share = key.numbers.every((number) => numbersOf(line).includes(number)) ? shareOf(key, words) : 0;
      most = Math.max(most, share);
      if (share > best.share) best = { line, share };
    }
    sum += most;
  }
  const score = sum / lines.length;
  return score === 0 ? null : { line: best.line.trim(), score, partial: best.share < 1 || score < 0.5 };
}

function shareOf({ words, distinctive, names }: KeyLine, stored: readonly string[]): number {
  const [wanted, found] = [` ${words.join(' ')} `, ` ${stored.join(' ')} `];
  if (found.includes(wanted)) return 1;
  if (distinctive.length === 0 || !names.every((name) => stored.includes(name))) return 0;
  const shared = distinctive.filter((word) => stored.includes(word)).length;
  // The pasted line has more around it, such as the name of a logger.
  if (shared >= 3 && wanted.includes(found)) return 0.95;
  const share = shared / distinctive.length;
  return shared >= 2 && share >= LEAST_SHARE ? 0.9 * share : 0;
}
