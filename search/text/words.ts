// Finds words without a regular expression: this loop sees every character of the history.

const SEPARATOR = 1;
const LETTER = 2;
/** Chinese, Japanese and Korean have no spaces to go by, so each of their characters is a word. */
const IDEOGRAPH = 3;
/** Thai, Lao, Khmer and Burmese have no spaces either, but their characters are letters: it takes a dictionary. */
const UNSPACED = 4;

const IS_IDEOGRAPH = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ーｰ]$/u;
const IS_LETTER = /^[\p{L}\p{N}_]$|^(?!\p{Variation_Selector})\p{M}$/u;
const IS_UNSPACED = /^[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]$/u;

/** By code point, filled in as they are met. */
const classes = new Uint8Array(0x110000);

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  let found = SEPARATOR;
  // Unicode classes take milliseconds to compile, which a search of plain text need not pay.
  if (code < 128) found = /\w/.test(character) ? LETTER : SEPARATOR;
  else if (isIdeograph(character)) found = IDEOGRAPH;
  else if (IS_LETTER.test(character)) found = code <= 0xffff && IS_UNSPACED.test(character) ? UNSPACED : LETTER;
  classes[code] = found;
  return found;
}

function classAt(text: string, at: number): number {
  const code = text.codePointAt(at) ?? 0;
  return classes[code] || classify(code);
}

export function isIdeograph(word: string): boolean {
  return word >= '\u1100' && IS_IDEOGRAPH.test(word);
}

/** Gets the place of a word in the text, and the text's UTF-16 units. Returning true stops the scan. */
type Visit = (start: number, end: number, units: Uint16Array) => unknown;

const PLUS = 0x2b;
const HASH = 0x23;

/** Calls `visit` with each word: in most scripts, a run of letters, digits and underscores. */
export function scanWords(text: string, visit: Visit): void {
  const units = unitsOf(text);
  const { length } = text;
  for (let at = 0; at < length; ) {
    const start = at;
    let code = 0;
    let found = LETTER;
    while (at < length) {
      code = units[at] as number;
      if (code >= 0xd800) code = text.codePointAt(at) as number;
      found = classes[code] || classify(code);
      if (found !== LETTER) break;
      at += code > 0xffff ? 2 : 1;
    }
    const width = code > 0xffff ? 2 : 1;
    if (at > start) {
      if (code === PLUS || code === HASH) at = visitWithSigns(text, units, start, at, visit);
      else if (visit(start, at, units) === true) return;
      else if (found === SEPARATOR) at += width;
    } else if (found === UNSPACED) at = visitUnspaced(text, units, start, visit);
    else {
      at += width;
      if (found === IDEOGRAPH && visit(start, at, units) === true) return;
    }
  }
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

/** Visits a word that `+` or `#` follows. Returns where the scan goes on. */
function visitWithSigns(text: string, units: Uint16Array, start: number, end: number, visit: Visit): number {
  const signs = /^(?:\+\+|#)(?![+#a-z])/i.exec(text.slice(end, end + 3))?.[0] ?? '';
  const after = end + signs.length;
  if (SIGNED_NAME.test(text.slice(start, after))) return visit(start, after, units) === true ? text.length : after;
  return visit(start, end, units) === true || (signs === '++' && visit(end, after, units) === true)
    ? text.length
    : after;
}

/** The time that `Intl.Segmenter` takes grows with the square of its input, so it gets a long run in pieces. */
const PIECE = 1000;
let segmenter: Intl.Segmenter | undefined;

/** Visits the words of a run of unspaced letters, or of its first piece. Returns where the scan goes on. */
function visitUnspaced(text: string, units: Uint16Array, start: number, visit: Visit): number {
  let end = start;
  while (end - start < PIECE && classAt(text, end) === UNSPACED) end++;
  segmenter ??= new Intl.Segmenter('th', { granularity: 'word' });
  for (const { index, segment } of segmenter.segment(text.slice(start, end))) {
    // The end of a piece may have cut a word, so its last words are left to the next piece.
    if (end - start === PIECE && index > 0.9 * PIECE) return start + index;
    if (visit(start + index, start + index + segment.length, units) === true) return text.length;
  }
  return end;
}
