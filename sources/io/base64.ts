import { LEFT_OUT } from '../../pipeline/stages/cap.js';

/** What stands before an image or another binary file: its key, or the start of its `data:` URL. */
const KEYS = ['"data":"', '"base64":"', ';base64,'];
const MARK = Buffer.from(LEFT_OUT);
const QUOTE = 0x22;
const PADDING = 0x3d;
const LEAST_BYTES = 16 * 1024;
const IS_DIGIT = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[A-Za-z\d+/]/.test(String.fromCharCode(byte))));

/**
 * Puts a mark in the place of each long run of base64 in a line of JSON, or in the start of one. If the last run is
 * still open, what follows can be appended to the result.
 */
export function withoutBase64(json: Buffer): Buffer {
  return mayHoldLongRun(json) || json.includes(MARK) ? KEYS.reduce(withoutRunsAfter, json) : json;
}

/** Such a run covers the whole stretch between two of these probes, and other text ends one within a word. */
function mayHoldLongRun(json: Buffer): boolean {
  const step = LEAST_BYTES / 4;
  for (let at = 0; at < json.length; at += step) if (endOfRun(json, at) - at >= step) return true;
  return false;
}

function withoutRunsAfter(json: Buffer, key: string): Buffer {
  const kept: Buffer[] = [];
  let from = 0;
  for (let at = json.indexOf(key); at >= 0; ) {
    const start = at + key.length;
    // A mark that an earlier call left can have the rest of its run behind it.
    const isMarked = MARK.equals(json.subarray(start, start + MARK.length));
    const end = endOfRun(json, isMarked ? start + MARK.length : start);
    // A URL can stand inside a text. A value is binary only as a whole.
    const isBinary = !key.endsWith('"') || end === json.length || json[end] === QUOTE;
    if (isBinary && (isMarked || end - start >= LEAST_BYTES)) {
      kept.push(json.subarray(from, start), MARK);
      from = end;
    }
    at = json.indexOf(key, end);
  }
  return from === 0 ? json : Buffer.concat([...kept, json.subarray(from)]);
}

function endOfRun(json: Buffer, start: number): number {
  let end = start;
  while (end < json.length && IS_DIGIT[json[end] ?? 0]) end++;
  for (const last = end + 2; end < last && json[end] === PADDING; ) end++;
  return end;
}
