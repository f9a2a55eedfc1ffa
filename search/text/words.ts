// Finds words without a regular expression: this loop sees every character of the history.

const SEPARATOR = 1;
const LETTER = 2;
/** Chinese, Japanese and Korean have no spaces to go by, so each of their characters is a word. */
const IDEOGRAPH = 3;
/** Thai, Lao, Khmer and Burmese have no spaces either, but their characters are letters: it takes a dictionary. */
const UNSPACED = 4;
/** `+` and `#`, which separate words, and can also end one. */
const SIGN = 5;

const IS_IDEOGRAPH = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ーｰ]$/u;
const IS_LETTER = /^[\p{L}\p{N}_]$|^(?!\p{Variation_Selector})\p{M}$/u;
const IS_UNSPACED = /^[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]$/u;

/** By code point, filled in as they are met. */
const classes = new Uint8Array(0x110000);

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  let found = SEPARATOR;
  // Unicode classes take milliseconds to compile, which a search of plain text need not pay.
  if (code < 128) found = /\w/.test(character) ? LETTER : '+#'.includes(character) ? SIGN : SEPARATOR;
  else if (isIdeograph(character)) found = IDEOGRAPH;
  else if (IS_LETTER.test(character)) found = code <= 0xffff && IS_UNSPACED.test(character) ? UNSPACED : LETTER;
  // Half of a surrogate pair has no class of its own.
  if (character.isWellFormed()) classes[code] = found;
  return found;
}

function classAt(text: string, at: number): number {
  const code = text.codePointAt(at) ?? 0;
  return classes[code] || classify(code);
}

export function isIdeograph(word: string): boolean {
  return word >= '\u1100' && IS_IDEOGRAPH.test(word);
}

const FIRST_HASH = 0x811c9dc5 | 0;

/** FNV-1a. */
function nextHash(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

export function hashOfUnits(units: Uint16Array, start: number, end: number): number {
  let hash = FIRST_HASH;
  for (let at = start; at < end; at++) hash = nextHash(hash, units[at] as number);
  return hash;
}

/** Gets a word's place in the text, its hash, and the text's UTF-16 units. Returning true stops the scan. */
type Visit = (start: number, end: number, hash: number, units: Uint16Array) => unknown;
/** Visits a word, and says whether to stop. */
type Emit = (start: number, end: number) => boolean;

const SPACE = 0x20;

/** Calls `visit` with each word: in most scripts, a run of letters, digits and underscores. */
export function scanWords(text: string, visit: Visit): void {
  const units = unitsOf(text);
  const emit: Emit = (start, end) => visit(start, end, hashOfUnits(units, start, end), units) === true;
  // This loop takes the common case: known letters, and then a separator. `scanOne` takes any case.
  for (let at = 0, { length } = text; at < length; ) {
    const start = at;
    let hash = FIRST_HASH;
    let unit = units[at] as number;
    while (classes[unit] === LETTER) {
      hash = nextHash(hash, unit);
      unit = ++at < length ? (units[at] as number) : SPACE;
    }
    if (classes[unit] !== SEPARATOR) at = scanOne(text, start, emit);
    else if (at > start && visit(start, at, hash, units) === true) return;
    else at++;
  }
}

/** Scans the word or the separator at `start`. Like the functions below, it returns where the scan goes on. */
function scanOne(text: string, start: number, emit: Emit): number {
  const after = (at: number): number => at + ((text.codePointAt(at) as number) > 0xffff ? 2 : 1);
  const found = classAt(text, start);
  if (found === UNSPACED) return scanUnspaced(text, start, emit);
  let end = after(start);
  if (found === SEPARATOR || found === SIGN) return end;
  while (found === LETTER && classAt(text, end) === LETTER) end = after(end);
  if (classAt(text, end) === SIGN) return scanSigned(text, start, end, emit);
  return emit(start, end) ? text.length : end;
}

const shared = Buffer.alloc(1 << 18);
const sharedUnits = new Uint16Array(shared.buffer);

/** Reading an array is much quicker than `charCodeAt`. It is valid until the next scan, so scans must not nest. */
function unitsOf(text: string): Uint16Array {
  if (text.length > sharedUnits.length) return new Uint16Array(Buffer.from(text, 'utf16le').buffer);
  shared.write(text, 'utf16le');
  return sharedUnits;
}

/** The names in which the signs belong to the word. After any other word, as in `i++`, `++` is a word of its own. */
export const SIGNED_NAME = /^(?:[cg]\+\+|[a-z]#)$/i;

/** Scans a word that `+` or `#` follows. */
function scanSigned(text: string, start: number, end: number, emit: Emit): number {
  const signs = /^(?:\+\+|#)(?![+#a-z])/i.exec(text.slice(end, end + 3))?.[0] ?? '';
  const after = end + signs.length;
  if (SIGNED_NAME.test(text.slice(start, after))) return emit(start, after) ? text.length : after;
  return emit(start, end) || (signs === '++' && emit(end, after)) ? text.length : after;
}

/** The time that `Intl.Segmenter` takes grows with the square of its input, so it gets a long run in pieces. */
const PIECE = 1000;
let segmenter: Intl.Segmenter | undefined;

/** Scans a run of unspaced letters, or its first piece. */
function scanUnspaced(text: string, start: number, emit: Emit): number {
  let end = start;
  while (end - start < PIECE && classAt(text, end) === UNSPACED) end++;
  segmenter ??= new Intl.Segmenter('th', { granularity: 'word' });
  for (const { index, segment } of segmenter.segment(text.slice(start, end))) {
    // The end of a piece may have cut a word, so its last words are left to the next piece.
    if (end - start === PIECE && index > 0.9 * PIECE) return start + index;
    if (emit(start + index, start + index + segment.length)) return text.length;
  }
  return end;
}
