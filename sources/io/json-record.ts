import type { ReadReport } from '../../pipeline/read-report.js';
import { type Fields, isFields } from './fields.js';
import { MAX_DEPTH } from './limits.js';
import { type Line, lineText, reportTooLong } from './lines.js';

export const JSON_DAMAGE = {
  'bad-json': 'not a whole JSON object in UTF-8',
  'too-deep': `nested deeper than the limit of ${MAX_DEPTH} levels`,
} as const;

export type JsonDamage = keyof typeof JSON_DAMAGE;

export function parseRecord(text: string): Fields | JsonDamage {
  if (text.length > MAX_DEPTH && isTooDeep(text)) return 'too-deep';
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : 'bad-json';
  } catch {
    return 'bad-json';
  }
}

/** The record on a line of a JSON Lines file. Null, with a problem if it is one, when there is none. */
export function recordOn(line: Line, path: string, report: ReadReport): Fields | null {
  if (line.tooLong) {
    reportTooLong(path, line, report);
    return null;
  }
  const text = lineText(line);
  const record = parseRecord(text);
  if (typeof record !== 'string') return record;
  const beingWritten = record === 'bad-json' && !line.ended && text.startsWith('{');
  report.projectUnread ||= beingWritten;
  if (text.includes('}\r{')) report.damage(path, line.number, record, 'lines end in CR alone, not in LF or CRLF');
  else if (text !== '' && !beingWritten) report.damage(path, line.number, record, JSON_DAMAGE[record]);
  return null;
}

/** Checked before parsing, because the parser would build a line of nothing but brackets at fifty times its size. */
export function isTooDeep(text: string): boolean {
  // Few records have that many brackets at all, strings included, and counting them runs at the speed of memory.
  if (countUpTo(text, '{', MAX_DEPTH) + countUpTo(text, '[', MAX_DEPTH) < MAX_DEPTH) return false;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === '}' || char === ']') depth--;
    else if ((char === '{' || char === '[') && ++depth > MAX_DEPTH) return true;
  }
  return false;
}

function countUpTo(text: string, char: string, most: number): number {
  let count = 0;
  for (let at = text.indexOf(char); at >= 0 && count < most; at = text.indexOf(char, at + 1)) count++;
  return count;
}

/** Where the string closes whose opening quote is at `start`. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}
