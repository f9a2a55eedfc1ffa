import { stemOf } from './stem.js';
import { isIdeograph, SIGNED_NAME } from './words.js';

/** A longer word is encoded data, and is known by its front. */
const MAX_WORD = 128;

/** A word as the index knows it. `maximumPoolSize` and `MAXIMUM_POOL_SIZE` are both maximum, pool, size. */
export interface Word {
  /** Folded. Each takes one position. */
  readonly parts: readonly string[];
  /** The parts, joined. */
  readonly whole: string;
}

/** What a posting list is filed under. */
export interface Term {
  readonly stem: string;
  /** The folded spelling, for phrases, prefixes and suggestions. */
  readonly surface: string;
  /** The positions that it covers: more than one for a word with parts. */
  readonly span: number;
}

// Underscores; a capital after a small letter; the capital that starts a word after capitals or digits (but not "URLs").
const PART_BOUNDARY = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\p{N}])(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})/u;
const ASCII_PART_BOUNDARY = /_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z](?!s(?![a-z]))[a-z])/;

/** Letters that Unicode does not decompose, though people type them plain. */
const PLAIN: Readonly<Record<string, string>> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };

export function analyse(raw: string): Word {
  const word = raw.length > MAX_WORD ? raw.slice(0, MAX_WORD) : raw;
  if (/^[A-Z]?[a-z0-9]+$/.test(word) || word === '++' || SIGNED_NAME.test(word)) {
    const whole = word.toLowerCase();
    return { parts: [whole], whole };
  }
  const parts = word
    .split(/^\w*$/.test(word) ? ASCII_PART_BOUNDARY : PART_BOUNDARY)
    .map(fold)
    .filter(Boolean);
  return { parts, whole: parts.join('') };
}

/** Whether `analyse` is sure to leave the word as it is. */
export function isPlain(word: string): boolean {
  return word.length <= MAX_WORD && /^[a-z0-9]+$/.test(word);
}

/** The positions that a word takes: the count of its parts, without the work of folding a plain one. */
export function widthOf(word: string): number {
  return /^[A-Za-z0-9][a-z0-9ß-öø-ÿ]*$/.test(word) ? 1 : analyse(word).parts.length;
}

function fold(part: string): string {
  if (/^\w*$/.test(part)) return part.toLowerCase();
  // Decomposing would split Hangul and take the voicing off kana.
  const bare = isIdeograph(part) ? part.normalize('NFKC') : part.normalize('NFKD').toLowerCase();
  // Accents go, but й is a letter, which Russian endings need. All from U+E000 to U+FFFF goes too: there the orders of
  // UTF-16 and of DuckDB's UTF-8 disagree.
  return bare
    .replaceAll('и\u0306', 'й')
    .replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]|[\ue000-\uffff]/gu, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter] ?? letter);
}

/**
 * Keys sort by stem, so all spellings of a word lie together. A spelling is given as how many letters to take off the
 * stem and what to add: "happy" is `happi 1y`. A term that covers several positions ends in their count.
 */
export function keyOf(surface: string, span: number): string {
  const stem = stemOf(surface);
  const end = span > 1 ? ` ${span}` : '';
  // `join` copies. A sum of strings would keep its parts, and a part can be a slice that keeps a whole document alive.
  if (stem === surface) return [stem, end].join(' ');
  let shared = 0;
  while (shared < stem.length && stem[shared] === surface[shared]) shared++;
  return [stem, `${stem.length - shared}${surface.slice(shared)}${end}`].join(' ');
}

/** Whether the term takes a position of its own, unlike a whole word that stands over its parts. */
export function hasOwnPosition(key: string): boolean {
  return !key.includes(' ', key.indexOf(' ') + 1);
}

export function termOf(key: string): Term {
  const [stem = '', spelling = '', span = 1] = key.split(' ');
  return {
    stem,
    surface: stem.slice(0, stem.length - Number(spelling[0] ?? 0)) + spelling.slice(1),
    span: Number(span),
  };
}
