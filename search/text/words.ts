// Finds words without a regular expression: this loop sees every character of the history.

import { FIRST_HASH, nextHashA, nextHashB } from '../index/word-table.js';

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

/** Returning true stops the scan. */
type Visit = (start: number, end: number, hashA: number, hashB: number) => unknown;

/** Calls `visit` with each run of letters, digits and underscores. */
export function scanWords(text: string, visit: Visit): void {
  for (let at = 0; at < text.length; ) {
    const start = at;
    let a = FIRST_HASH;
    let b = FIRST_HASH;
    let skip = 0;
    while (at < text.length) {
      let code = text.charCodeAt(at);
      if (code >= 0xd800) code = text.codePointAt(at) as number;
      const found = classes[code] || classify(code);
      if (found === SEPARATOR) skip = code > 0xffff ? 2 : 1;
      if (found === SEPARATOR || (found === IDEOGRAPH && at > start)) break;
      a = nextHashA(a, code);
      b = nextHashB(b, code);
      at += code > 0xffff ? 2 : 1;
      if (found === IDEOGRAPH) break;
    }
    if (at > start && visit(start, at, a, b) === true) return;
    at += skip;
  }
}
