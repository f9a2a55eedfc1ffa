// Tool calls carry their text inside JSON strings, often several levels deep. Each such string is unescaped and searched
// as a text of its own, so a rule that works on plain text works there too.
import { PRIVATE_KEY } from './rules/private-keys.js';
import { matchAt } from './rules/rule.js';
import type { RankedFinding, Search } from './scanner.js';

/** The part between the quotes. */
interface QuotedString {
  readonly start: number;
  readonly end: number;
  /** It stands where a JSON value would. The others are strings with escapes in code, in a shell line, or cut short. */
  readonly isJson: boolean;
}

const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const PLAIN_RUN = /[^"\\\n]*/y;
const BEFORE_VALUE = /(?<=(?:":|" :|[[,]|^)\s{0,80}")/y;
const AFTER_VALUE = /"\s{0,80}(?:[,\]}]|$)/y;

/** Whether a printable character may be written as an escape, as some encoders do with `/`, `<` or `+`. */
export function holdsOptionalEscape(text: string): boolean {
  return text.includes('\\') && /\\(?:\/|u00)/.test(text);
}

/**
 * Adds what `search` finds inside the strings of a text to what was `found` in the text as it stands. Inside a JSON
 * value only the findings in the unescaped text count, since the others could cut an escape or a quote in two.
 *
 * @param triggers Where the text has any, in order. Null if `search` can find something without one.
 */
export function withJsonStrings(
  text: string,
  found: RankedFinding[],
  triggers: readonly number[] | null,
  search: Search,
): RankedFinding[] {
  const findings: RankedFinding[] = [];
  const overruled = new Set<RankedFinding>();
  let next = 0;
  for (const { start, end, isJson } of quotedStrings(text, triggers)) {
    for (const inner of searchUnescaped(text.slice(start, end), search)) {
      findings.push({ ...inner, start: start + inner.start, end: start + inner.end });
    }
    for (let outer = found[next]; outer && outer.trigger < end; outer = found[++next]) {
      // A key can go on over several strings, one for each of its lines.
      const goesOn = outer.kind === PRIVATE_KEY && (outer.end > end || outer.start < start);
      const isInside = outer.trigger >= start && outer.start <= end && outer.end > start;
      if (isJson && isInside && !goesOn) overruled.add(outer);
    }
  }
  return findings.concat(found.filter((outer) => !overruled.has(outer)));
}

/** Leaves out those with neither a trigger nor an escape, which are most. */
function quotedStrings(text: string, triggers: readonly number[] | null): QuotedString[] {
  const strings: QuotedString[] = [];
  let upcoming = 0;
  for (let from = 0, quote = text.indexOf('"'); quote >= 0; quote = text.indexOf('"', from)) {
    // An escaped quote outside a string means that the opening quote was cut off.
    const isHeadless = text[quote - 1] === '\\';
    const start = isHeadless ? from + text.slice(from, quote).lastIndexOf('\n') + 1 : quote + 1;
    let end = isHeadless ? quote + 1 : start;
    let hasEscapes = isHeadless;
    for (; ; end += 2) {
      PLAIN_RUN.lastIndex = end;
      PLAIN_RUN.test(text);
      end = PLAIN_RUN.lastIndex;
      if (text[end] !== '\\' || end + 1 === text.length) break;
      hasEscapes = true;
    }
    from = end + 1;
    while (triggers && upcoming < triggers.length && (triggers[upcoming] as number) < start) upcoming++;
    const hasTrigger = !triggers || (upcoming < triggers.length && (triggers[upcoming] as number) < end);
    if (!hasTrigger && !hasEscapes) continue;
    const isJson = matchAt(AFTER_VALUE, text, end) !== null && matchAt(BEFORE_VALUE, text, start) !== null;
    if (isJson || hasEscapes) strings.push({ start, end, isJson });
  }
  return strings;
}

/** The findings have their positions in the escaped text. */
function searchUnescaped(escaped: string, search: Search): RankedFinding[] {
  const plain = unescaped(escaped);
  const findings = search(plain);
  if (findings.length === 0 || plain.length === escaped.length) return findings;

  const positions = new Uint32Array(plain.length + 1);
  const escapeHere = new RegExp(ESCAPE, 'y');
  for (let n = 0, at = 0; n < plain.length; positions[++n] = at) {
    at += escaped[at] === '\\' ? (matchAt(escapeHere, escaped, at)?.[0].length ?? 1) : 1;
  }
  return findings.map((found) => ({ ...found, start: positions[found.start] ?? 0, end: positions[found.end] ?? 0 }));
}

/** The text that the inside of a JSON string stands for. */
export function unescaped(escaped: string): string {
  return escaped.includes('\\') ? escaped.replace(ESCAPE, characterOf) : escaped;
}

function characterOf(sequence: string): string {
  const letter = sequence.charAt(1);
  return letter === 'u' ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16)) : (ESCAPED[letter] ?? letter);
}
