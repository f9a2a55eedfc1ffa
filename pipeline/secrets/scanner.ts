// Finds every rule's triggers in one pass, at the cost of a table look-up per character. Unlike one
// combined regular expression, it hardly slows as rules are added.
import type { Finding, Rule } from './rules/rule.js';

export interface RankedFinding extends Finding {
  /** The position of the rule in its list. Where findings overlap, the lowest rank names the kind. */
  readonly rank: number;
  /** Where the word that set the rule off starts. A scan gives its findings in this order. */
  readonly trigger: number;
}

export type Search = (text: string) => RankedFinding[];

interface Trigger {
  readonly word: string;
  readonly rule: Rule;
  readonly rank: number;
}

const CHUNK = 1 << 16;
const LOWER_CASE = 0x20;

// Shared by every scan, none of which is ever interrupted.
const bytes = Buffer.alloc(CHUNK + 16);
const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A 16-bit hash of the three characters in the low bytes, in either case. */
function hashOf(characters: number): number {
  return Math.imul(characters | 0x202020, 0x3779b100) >>> 16;
}

/** The next position that may start a trigger, or one at or past `length`. Almost all of the time is spent here. */
function nextCandidate(isTrigger: Uint8Array, from: number, length: number): number {
  let at = from;
  for (; at < length; at += 2) {
    const four = view.getInt32(at, true);
    if (isTrigger[hashOf(four)] !== 0) return at;
    if (isTrigger[hashOf(four >> 8)] !== 0) return at + 1;
  }
  return at;
}

function startsWithWord(text: string, at: number, word: string): boolean {
  for (let n = 0; n < word.length; n++) {
    if ((text.charCodeAt(at + n) | LOWER_CASE) !== (word.charCodeAt(n) | LOWER_CASE)) return false;
  }
  return true;
}

export function createScanner(rules: readonly Rule[]): Search {
  const buckets = new Map<number, Trigger[]>();
  const isTrigger = new Uint8Array(0x10000);
  rules.forEach((rule, rank) => {
    for (const word of rule.triggers) {
      const hash = hashOf(Buffer.from(word).readUIntLE(0, 3));
      isTrigger[hash] = 1;
      buckets.set(hash, [...(buckets.get(hash) ?? []), { word, rule, rank }]);
    }
  });

  return (text) => {
    const findings: RankedFinding[] = [];
    const resumeAt: number[] = [];
    for (let offset = 0; offset < text.length; offset += CHUNK) {
      // Latin-1 keeps the low byte of each UTF-16 unit, so offsets in the bytes are offsets in the text.
      const length = bytes.write(text.slice(offset, offset + CHUNK + 2), 'latin1') - 2;
      for (let n = nextCandidate(isTrigger, 0, length); n < length; n = nextCandidate(isTrigger, n + 1, length)) {
        const at = offset + n;
        for (const { word, rule, rank } of buckets.get(hashOf(view.getInt32(n, true))) ?? []) {
          if (!startsWithWord(text, at, word) || at < (resumeAt[rank] ?? 0)) continue;
          const found = rule.find(text, at);
          if (!found) continue;
          for (const { kind, start, end } of Array.isArray(found) ? found : [found]) {
            findings.push({ kind, start, end, rank, trigger: at });
            resumeAt[rank] = end;
          }
        }
      }
    }
    return findings;
  };
}
