// Finds the long strings of a log's line without parsing it, and parses the line without them.
import type { Fields } from '../io/fields.js';
import { endOfString, parseRecord } from '../io/json-record.js';
import type { Line } from '../io/lines.js';

/** Offsets from the start of a line. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The part of a line that the patterns below are tried on. */
export const HEAD_BYTES = 1024;
/** The plain fields that a line starts with. It is anchored, so text that mentions a key cannot match what follows. */
export const LEADING_FIELDS = /^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?/.source;
/** A tool's result, up to its text. It captures the call's id. */
export const RESULT_START =
  /"message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/.source;

/** Latin-1 is a plain copy, in which each byte keeps its place. */
export function bytesOf({ buffer, start, end }: Line): string {
  return buffer.toString('latin1', start, end);
}

/** The text of a read that begins at `start`, if the read succeeded. */
export function textRead(bytes: string, start: number): Stretch | null {
  const end = endOfString(bytes, start - 1);
  // Anything else after the text could be `is_error`, and an error's text is kept.
  return bytes.startsWith('"}]}', end) ? { start, end } : null;
}

/** The value of the next such key. Text cannot imitate a key, because quotes in text are escaped. */
export function stringAfter(bytes: string, key: string, from: number): Stretch | null {
  const at = from < 0 ? -1 : bytes.indexOf(key, from);
  return at < 0 ? null : { start: at + key.length, end: endOfString(bytes, at + key.length - 1) };
}

/** Null if what is left is no record. The gaps are in order. */
export function parseWithout({ buffer, start, end }: Line, gaps: readonly (Stretch | null)[]): Fields | null {
  let text = '';
  let from = start;
  for (const gap of gaps) {
    if (!gap) continue;
    text += buffer.toString('utf8', from, start + gap.start);
    from = start + gap.end;
  }
  const record = parseRecord(text + buffer.toString('utf8', from, end));
  return typeof record === 'string' ? null : record;
}
