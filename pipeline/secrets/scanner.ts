// Finds every rule's triggers in one pass, at the cost of a table look-up per character. One regular expression with
// this many alternatives is several times slower, and slows further with each rule that is added.
import type { Finding, Rule } from './rule.js';

export interface RankedFinding extends Finding {
  /** The position of the rule in its list. Where findings overlap, the lowest rank names the kind. */
  readonly rank: number;
}

interface Trigger {
  readonly word: string;
  readonly rule: Rule;
  readonly rank: number;
}

const CHUNK = 1 << 16;
const LOWER_CASE = 0x20;

/** A 16-bit hash of the last three characters, in either case. Earlier ones are shifted out. */
const roll = (hash: number, code: number): number => ((hash << 6) ^ (code | LOWER_CASE)) & 0xffff;

function startsWithWord(text: string, at: number, word: string): boolean {
  for (let n = 0; n < word.length; n++) {
    if ((text.charCodeAt(at + n) | LOWER_CASE) !== (word.charCodeAt(n) | LOWER_CASE)) return false;
  }
  return true;
}

export function createScanner(rules: readonly Rule[]): (text: string) => RankedFinding[] {
  const buckets = new Map<number, Trigger[]>();
  const isTrigger = new Uint8Array(0x10000);
  rules.forEach((rule, rank) => {
    for (const word of rule.triggers) {
      const hash = [0, 1, 2].reduce((sum, n) => roll(sum, word.charCodeAt(n)), 0);
      isTrigger[hash] = 1;
      buckets.set(hash, [...(buckets.get(hash) ?? []), { word, rule, rank }]);
    }
  });
  // Latin-1 keeps the low byte of each UTF-16 unit, so offsets in the bytes are offsets in the text.
  const bytes = Buffer.allocUnsafeSlow(CHUNK);

  return (text) => {
    const findings: RankedFinding[] = [];
    const resumeAt: number[] = [];
    let hash = 0;
    for (let offset = 0; offset < text.length; offset += CHUNK) {
      const length = bytes.write(text.slice(offset, offset + CHUNK), 'latin1');
      for (let n = 0; n < length; n++) {
        hash = roll(hash, bytes[n] as number);
        if (isTrigger[hash] === 0) continue;
        const at = offset + n - 2;
        for (const { word, rule, rank } of buckets.get(hash) ?? []) {
          if (!startsWithWord(text, at, word) || at < (resumeAt[rank] ?? 0)) continue;
          const finding = rule.find(text, at);
          if (!finding) continue;
          findings.push({ kind: finding.kind, start: finding.start, end: finding.end, rank });
          resumeAt[rank] = finding.end;
        }
      }
    }
    return findings;
  };
}
