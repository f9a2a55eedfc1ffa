// Images, certificates and the like reach a history as base64. Read as text, they are thousands of chance words.

const DATA_URI = /(data:[a-z]+\/[\w.+-]+(?:;[\w=.+-]+)*,)[^\s"'`<>(){}$]{24,}/g;
/** Certificates are wrapped at 64 characters, and mail at 76. */
const SHORTEST_RUN = 60;

const RUN = /[\w+/-]+/y;
/** A line that a run is wrapped onto: a full one, or a last one, which is padded or has whole groups of four. */
const NEXT_LINE = /\r?\n[ \t]*(?:[\w+/-]{60,}|[A-Za-z0-9+/]+(?===?\r?$)|(?:[A-Za-z0-9+/]{4}){4,14}(?=\r?$))/my;
const PADDING = /={1,2}/y;
/** A run is judged by this many of its first characters. */
const SAMPLE = 400;

const IN_ALPHABET = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/-]/.test(String.fromCharCode(code))));

/** A text as the index, a snippet and a query read it: without encoded data, and with each accent joined to its letter. */
export function readable(text: string): string {
  const plain = withoutEncodedData(text);
  // The test is much quicker than `normalize`, which changes nothing below U+0300.
  return /[\u0300-\uffff]/.test(plain) ? plain.normalize('NFC') : plain;
}

/** The text with `…` in place of the content of each data URI, and of each long run of base64. */
function withoutEncodedData(given: string): string {
  const text = given.includes('data:') ? given.replace(DATA_URI, '$1…') : given;
  let kept = '';
  let keptUntil = 0;
  // Looking back from where a run would have to reach, most characters are never read.
  for (let start = 0; start + SHORTEST_RUN <= text.length; ) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && text.charCodeAt(at) < 128 && IN_ALPHABET[text.charCodeAt(at)] === 1) at--;
    if (at >= start) {
      start = at + 1;
      continue;
    }
    let end = skip(RUN, text, start);
    if (looksEncoded(text.slice(start, Math.min(end, start + SAMPLE)))) {
      while (skip(NEXT_LINE, text, end) > end) end = NEXT_LINE.lastIndex;
      kept += `${text.slice(keptUntil, start)}…`;
      keptUntil = end = skip(PADDING, text, end);
    }
    start = end;
  }
  return kept + text.slice(keptUntil);
}

function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

/** Base64 mixes both cases. A long path or name has separators or syllables, and a hash in hex has one case. */
function looksEncoded(run: string): boolean {
  const share = (pattern: RegExp): number => 1 - run.replace(pattern, '').length / run.length;
  return share(/[A-Z]+/g) > 0.2 && share(/[a-z]+/g) > 0.05 && share(/[a-z]{3,}/g) < 0.35 && share(/[/_-]/g) < 0.1;
}
