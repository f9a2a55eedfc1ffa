import { filesIn, type KeyLine, numbersOf, type Signature, wordsOf } from './error-signature.js';

export interface Resemblance {
  /** The stored line that is most like the error. */
  readonly line: string;
  /** Above 0 and up to 1, over all the key lines. */
  readonly score: number;
  /** No key line was there word for word, most of them were missing, or they would fit any failure. */
  readonly partial: boolean;
  /** 2 if the line is the same to the letter, 1 if it names the same file, else 0. It only orders equal matches. */
  readonly nearness: number;
}

/** A similar line has at least this share of a key line's distinctive words. */
const LEAST_SHARE = 0.75;

/** Null unless one of the stored lines is one of the error's key lines, or nearly so. */
export function resemblance({ lines }: Signature, stored: readonly string[]): Resemblance | null {
  const candidates = stored.map((line) => ({ line, words: wordsOf(line) }));
  let best = { line: '', share: 0, nearness: 0 };
  let sum = 0;
  for (const key of lines) {
    let most = 0;
    for (const { line, words } of candidates) {
      const share = key.numbers.every((number) => numbersOf(line).includes(number)) ? shareOf(key, words) : 0;
      most = Math.max(most, share);
      if (share === 0 || share < best.share) continue;
      const nearness = nearnessOf(key.text, line);
      if (share > best.share || nearness > best.nearness) best = { line, share, nearness };
    }
    sum += most;
  }
  const score = sum / lines.length;
  const { line, share, nearness } = best;
  const isVague = lines.every(({ distinctive, numbers }) => distinctive.length + numbers.length === 0);
  return score === 0 ? null : { line: line.trim(), score, partial: share < 1 || score < 0.5 || isVague, nearness };
}

export function nearnessOf(pasted: string, stored: string): number {
  return stored.includes(pasted) ? 2 : Number(filesIn(pasted).some((file) => stored.includes(file)));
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
