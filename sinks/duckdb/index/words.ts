// Finds words without a regular expression: this loop sees every character of the history.

const SEPARATOR = 1;
const LETTER = 2;
/** Chinese, Japanese and Korean have no spaces to go by, so each of their characters is a word. */
const IDEOGRAPH = 3;

const IS_IDEOGRAPH = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ーｰ]$/u;
const IS_LETTER = /^[\p{L}\p{N}_]$|^(?!\p{Variation_Selector})\p{M}$/u;

/** By code point, filled in as they are met. */
const classes = new Uint8Array(0x110000);

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  // Unicode classes take milliseconds to compile, which a search of plain text need not pay.
  const isLetter = code < 128 ? /\w/.test(character) : IS_LETTER.test(character);
  const found = isIdeograph(character) ? IDEOGRAPH : isLetter ? LETTER : SEPARATOR;
  classes[code] = found;
  return found;
}

export function isIdeograph(word: string): boolean {
  return word >= '\u1100' && IS_IDEOGRAPH.test(word);
}

/** Calls `visit` with the bounds and a hash of each run of letters, digits and underscores. It stops once `visit` returns true. */
export function scanWords(text: string, visit: (start: number, end: number, hash: number) => unknown): void {
  let start = -1;
  let hash = 0;
  for (let at = 0; at < text.length; at++) {
    let code = text.charCodeAt(at);
    if (code >= 0xd800) code = text.codePointAt(at) as number;
    const found = classes[code] || classify(code);
    if (found === LETTER) {
      if (start < 0) {
        start = at;
        hash = 0x811c9dc5 | 0;
      }
      hash = Math.imul(hash ^ code, 0x01000193);
    } else {
      if (start >= 0 && visit(start, at, hash) === true) return;
      start = -1;
      if (found === IDEOGRAPH && visit(at, at + (code > 0xffff ? 2 : 1), Math.imul(code, 0x01000193)) === true) return;
    }
    if (code > 0xffff) at++;
  }
  if (start >= 0) visit(start, text.length, hash);
}
