// Finds every rule's triggers in one pass, at the cost of a table look-up for every two characters. Unlike one
// combined regular expression, it hardly slows as rules are added.
import type { Finding, Rule } from './rules/rule.js';

export interface RankedFinding extends Finding {
  /** The position of the rule in its list. Where findings overlap, the lowest rank names the kind. */
  readonly rank: number;
  /** Where the word that set the rule off starts. A scan gives its findings in this order. */
  readonly trigger: number;
}

export type Search = (text: string) => RankedFinding[];

export interface Scanned {
  readonly findings: RankedFinding[];
  /** Where each trigger starts, in order, whatever came of it. */
  readonly triggers: number[];
}

/** Gives undefined for a text without a single trigger, which needs no closer look. */
export type Scan = (text: string) => Scanned | undefined;

interface Trigger {
  readonly word: string;
  readonly rule: Rule;
  readonly rank: number;
}

const CHUNK = 1 << 16;
/** Up to this length, a loop copies faster than a call into Node. */
const SHORT_TEXT = 48;
const LOWER_CASE = 0x20;
const SPACE = 0x20;

// Shared by every scan, none of which is ever interrupted.
const bytes = Buffer.alloc(CHUNK + 16);
const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Tables by the hashes of the triggers' first characters. */
interface Prefixes {
  /** The two runs of three among a trigger's first four. */
  readonly inner: Uint8Array;
  /** Triggers of only three. */
  readonly short: Uint8Array;
  /** The first four, which give the number of a bucket of triggers. */
  readonly ofFour: Uint16Array;
}

/** A 16-bit hash of the three characters in the low bytes, in either case. */
function hashOfThree(characters: number): number {
  return Math.imul(characters | 0x202020, 0x3779b100) >>> 16;
}

function hashOfFour(characters: number): number {
  return Math.imul(characters | 0x20202020, 0x9e3779b1) >>> 16;
}

/** The next position that may start a trigger, or one at or past `length`. Almost all of the time is spent here. */
function nextCandidate({ inner, short, ofFour }: Prefixes, from: number, length: number): number {
  let at = from;
  for (; at < length; at += 2) {
    const four = view.getInt32(at, true);
    // The last three of these characters are in any trigger that starts at the next position, or here and is long.
    if (((inner[hashOfThree(four >> 8)] as number) | (short[hashOfThree(four)] as number)) === 0) continue;
    if (ofFour[hashOfFour(four)] !== 0) return at;
    if (ofFour[hashOfFour(view.getInt32(at + 1, true))] !== 0) return at + 1;
  }
  return at;
}

/** Copies the low byte of each UTF-16 unit, so that offsets in the bytes are offsets in the text. Gives the count. */
function copyChunk(text: string, offset: number): number {
  if (text.length > SHORT_TEXT) return bytes.write(text.slice(offset, offset + CHUNK + 3), 'latin1');
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return text.length;
}

function startsWithWord(text: string, at: number, word: string): boolean {
  // From the end, since the words that get this far mostly share their start.
  for (let n = word.length - 1; n >= 0; n--) {
    if ((text.charCodeAt(at + n) | LOWER_CASE) !== (word.charCodeAt(n) | LOWER_CASE)) return false;
  }
  return true;
}

function tablesOf(rules: readonly Rule[]): { prefixes: Prefixes; buckets: Trigger[][] } {
  const prefixes = { inner: new Uint8Array(0x10000), short: new Uint8Array(0x10000), ofFour: new Uint16Array(0x10000) };
  const buckets: Trigger[][] = [[]];
  rules.forEach((rule, rank) => {
    for (const word of rule.triggers) {
      const trigger = { word, rule, rank };
      const three = Buffer.from(word, 'latin1').readUIntLE(0, 3);
      const isShort = word.length === 3;
      prefixes.inner[hashOfThree(three)] = 1;
      if (isShort) prefixes.short[hashOfThree(three)] = 1;
      else prefixes.inner[hashOfThree((three | (word.charCodeAt(3) << 24)) >> 8)] = 1;
      // Any character may follow a trigger of three.
      const [first, last] = isShort ? [0, 255] : [word.charCodeAt(3), word.charCodeAt(3)];
      for (let fourth = first; fourth <= last; fourth++) {
        const hash = hashOfFour(three | (fourth << 24));
        prefixes.ofFour[hash] ||= buckets.push([]) - 1;
        const bucket = buckets[prefixes.ofFour[hash]];
        if (bucket?.at(-1) !== trigger) bucket?.push(trigger);
      }
    }
  });
  return { prefixes, buckets };
}

export function createScanner(rules: readonly Rule[]): Scan {
  const { prefixes, buckets } = tablesOf(rules);
  return (text) => {
    let scanned: Scanned | undefined;
    let resumeAt: number[] | undefined;
    for (let offset = 0; offset < text.length; offset += CHUNK) {
      const copied = copyChunk(text, offset);
      // The end of the text counts as a space. What an earlier text left there must not decide.
      bytes[copied] = SPACE;
      const length = Math.min(copied - 2, CHUNK);
      for (let n = nextCandidate(prefixes, 0, length); n < length; n = nextCandidate(prefixes, n + 1, length)) {
        const at = offset + n;
        const bucket = buckets[prefixes.ofFour[hashOfFour(view.getInt32(n, true))] as number] as Trigger[];
        for (const { word, rule, rank } of bucket) {
          if (!startsWithWord(text, at, word)) continue;
          scanned ??= { findings: [], triggers: [] };
          scanned.triggers.push(at);
          const found = at < (resumeAt?.[rank] ?? 0) ? undefined : rule.find(text, at);
          if (!found) continue;
          for (const { kind, start, end } of Array.isArray(found) ? found : [found]) {
            scanned.findings.push({ kind, start, end, rank, trigger: at });
            resumeAt ??= [];
            resumeAt[rank] = end;
          }
        }
      }
    }
    return scanned;
  };
}
