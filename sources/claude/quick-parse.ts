import type { Fields } from '../io/fields.js';
import type { LineParser } from '../io/json-lines.js';
import { endOfString, parseRecord, recordOn } from '../io/json-record.js';
import type { Line } from '../io/lines.js';
import { NOISE_TYPES } from './noise.js';

// Below this, parsing a line costs little more than looking at it.
const WORTH_A_LOOK = 1024;
const HEAD_BYTES = 640;

// Anchored to the start of the line, so text that mentions a key cannot match. Any other layout is simply parsed.
const HEAD =
  /^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?"type":"([\w-]+)",(?:"message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":")?/;
const LINE_START = Buffer.from('{"parentUuid":');
const FILE_CONTENT = '"content":"';
const CLOSING_BRACE = 0x7d;

/**
 * A parser that passes over most of a log's bytes: lines of noise, and the two copies of each file that was read.
 * The session's rows are those that `recordOn` gives.
 *
 * @param isFileView Whether the call with this id, which awaits its result, only reads a file.
 */
export function quickParser(isFileView: (callId: string) => boolean): LineParser {
  return (line, path, report) => {
    const { buffer, start, end, tooLong } = line;
    const head = end - start < WORTH_A_LOOK ? null : HEAD.exec(buffer.toString('latin1', start, start + HEAD_BYTES));
    const [{ length } = '', type = '', callId] = head ?? [];
    if (NOISE_TYPES.has(type) && (tooLong || looksWhole(line))) {
      report.ignored++;
      return null;
    }
    const isView = callId !== undefined && !tooLong && isFileView(callId);
    return (isView && withoutFile(line, length)) || recordOn(line, path, report);
  };
}

/** A line that was cut, or that a crash glued to the next, goes to the parser, which reports it. */
function looksWhole({ buffer, start, end }: Line): boolean {
  return buffer[end - 1] === CLOSING_BRACE && !buffer.subarray(start + 1, end).includes(LINE_START);
}

/** Parses a successful result, whose text begins at `textStart`, with that text and the structured copy left empty. */
function withoutFile({ buffer, start, end }: Line, textStart: number): Fields | null {
  // Latin-1 is a plain copy in which each byte keeps its place.
  const bytes = buffer.toString('latin1', start, end);
  const textEnd = endOfString(bytes, textStart - 1);
  // Anything else after the text could be `is_error`, and an error's text is kept.
  if (!bytes.startsWith('"}]}', textEnd)) return null;
  const key = bytes.indexOf(FILE_CONTENT, textEnd);
  const copyStart = key < 0 ? bytes.length : key + FILE_CONTENT.length;
  const copyEnd = endOfString(bytes, copyStart - 1);
  const text = (from: number, to: number): string => buffer.toString('utf8', start + from, start + to);
  const record = parseRecord(text(0, textStart) + text(textEnd, copyStart) + text(copyEnd, bytes.length));
  return typeof record === 'string' ? null : record;
}
