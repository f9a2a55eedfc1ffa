// The middle of a private key, as a hunk or a few lines of a file show it, has no armour to go by. What tells is the
// file's name, or that the excerpt is nothing but lines of the width at which keys are wrapped.
import type { Content, Draft } from '../model.js';
import { insertMarkers } from './markers.js';
import { PRIVATE_KEY } from './rules/private-keys.js';
import { matchAt } from './rules/rule.js';
import type { RankedFinding } from './scanner.js';

type Row = Content & Partial<Pick<Draft, 'change'>>;

const PATTERNS = {
  /** A full line of PEM or OpenSSH, after a hunk's header, a mark, a line number or an argument's name. */
  line: /(?:@@[^@\n]{0,40}@@ |[+-]?[ \t]{0,24}(?:[\w./-]{1,80}[:-](?=\d))?(?:\d{1,6}(?:[\t:→|-]| \|) {0,24}|[a-z_]{1,20}: )?)([A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)\r?(?:\n|$)/dy,
  lastLine: /[+ -]?[ \t]{0,24}(?:\d{1,6}[\t:→|] {0,24})?([A-Za-z\d+/]{2,68}={1,2})\r?(?:\n|$)/dy,
  armourBefore: /(?<=-{5}BEGIN [^\n]{1,60}\n(?:[+ -]?(?:\w{1,20}: [^\n]{0,120}|\s{0,4})\n){0,4})/y,
  armourAfter: /(?:[^\n]{0,100}\n){0,2}[^\n]{0,40}-{5}END /y,
  startOfExcerpt: /(?<=^\s{0,8}|(?:^|\n)@@[^\n]{0,200}\n)|@@/y,
  endOfExcerpt: /\s{0,8}$|@@|diff --git |\\ No newline|\*\*\* /y,
  keyFile:
    /\bid_(?:rsa|dsa|ecdsa|ed25519)\b(?!\.pub)|\.(?:pem|key|p8|ppk)\b|(?:private|deploy|ssh|host\w{0,12})[_-]?key/i,
  publicData: /\.(?:crt|cer|csr|pub|sig|b64)\b|base64|(?:cert|chain|bundle|public|\bca)[\w-]{0,20}\.pem\b/i,
  fileHeader: /(?<=\n(?:\+\+\+|\*\*\* Update File:) ([^\n]{1,300})\n(?:@@[^\n]{0,200}\n)?)/y,
};

export const keyExcerptPatterns = Object.values(PATTERNS);

const FIELDS = ['text', 'output', 'diff'] as const;
const WIDTH = 64;
const LONGEST_LINE = 200;

export function withoutKeyExcerpts<R extends Row>(entry: R): R {
  const { kind, path, text, change } = entry;
  const isCall = kind === 'command' || kind === 'tool';
  const about = path ?? (isCall ? text?.slice(0, 1000) : null) ?? '';
  let result = entry;
  for (const field of FIELDS) {
    const old = entry[field];
    const next = old && withoutExcerpts(old, about);
    if (next !== old) result = { ...result, [field]: next };
  }
  // A whole file has its armour.
  if (!change?.passage) return result;
  const [before, after] = [withoutExcerpts(change.before, about), withoutExcerpts(change.after, about)];
  return before === change.before && after === change.after
    ? result
    : { ...result, change: { ...change, before, after } };
}

/** @param about The path of the file, or the call that printed the text. */
function withoutExcerpts(text: string, about: string): string {
  const findings: RankedFinding[] = [];
  for (let at = 0; at + WIDTH <= text.length; ) {
    const lineBreak = text.indexOf('\n', at);
    const end = lineBreak < 0 ? text.length : lineBreak;
    const run = mayBeEncoded(text, at, end) ? runAt(text, at) : undefined;
    if (run && isInKey(text, at, run, about)) for (const line of run.lines) findings.push(line);
    at = run?.end ?? end + 1;
  }
  return findings.length > 0 ? insertMarkers(text, findings) : text;
}

/** Declines almost every line by its length, or by a space or a sign near its end. */
function mayBeEncoded(text: string, start: number, end: number): boolean {
  if (end - start < WIDTH || end - start > LONGEST_LINE) return false;
  for (let at = end - 2; at > end - WIDTH; at--) {
    const code = text.charCodeAt(at);
    if (code < 0x2f && code !== 0x2b) return false;
  }
  return true;
}

interface Run {
  readonly lines: readonly RankedFinding[];
  readonly end: number;
}

function runAt(text: string, from: number): Run | undefined {
  const lines: RankedFinding[] = [];
  let at = from;
  for (;;) {
    const full = matchAt(PATTERNS.line, text, at);
    const line = full ?? (lines.length > 0 ? matchAt(PATTERNS.lastLine, text, at) : null);
    const [start, end] = line?.indices?.[1] ?? [0, 0];
    // A digest in hex has one case, and a path has few capitals.
    if (!line || (full && !/^(?=.*[a-z])(?:[^A-Z]*[A-Z]){8}/.test(text.slice(start, end)))) break;
    lines.push({ kind: PRIVATE_KEY, start, end, rank: 0, trigger: start });
    at += line[0].length;
  }
  return lines.length > 0 ? { lines, end: at } : undefined;
}

function isInKey(text: string, start: number, { lines, end }: Run, about: string): boolean {
  // What has armour and is still here is a certificate, a public key or a signature.
  if (matchAt(PATTERNS.armourBefore, text, start) || matchAt(PATTERNS.armourAfter, text, end)) return false;
  const file = matchAt(PATTERNS.fileHeader, text, start)?.[1] ?? about;
  if (PATTERNS.publicData.test(file)) return false;
  if (PATTERNS.keyFile.test(file)) return true;
  return (
    lines.length > 1 && !!matchAt(PATTERNS.startOfExcerpt, text, start) && !!matchAt(PATTERNS.endOfExcerpt, text, end)
  );
}
