import type { ReadReport } from '../../pipeline/read-report.js';
import { readChunks } from './chunks.js';
import { limitText, MAX_LINE_BYTES } from './limits.js';

/** A stretch of bytes. Offsets are cheaper than a `subarray` for each of a million lines. */
export interface Span {
  readonly buffer: Buffer;
  readonly start: number;
  readonly end: number;
}

/** Spans a line without its line feed; of a line past the limit, only the first bytes. */
export interface Line extends Span {
  /** As an editor counts. */
  readonly number: number;
  /** Counts the lines that are not blank. */
  readonly ordinal: number;
  /** False for a last line without a line feed, which may still be being written. */
  readonly ended: boolean;
  readonly tooLong: boolean;
}

export const LINE_FEED = 0x0a;
const SPACE = 0x20;
const TAB = 0x09;
const BATCH_LINES = 10_000;
const HEAD_BYTES = 1024;
const WORTH_SHRINKING = 64 * 1024;

/** The lines of a file. A batch is valid only until the next one is asked for. */
export function readLines(path: string): Iterable<Line[]> {
  return splitLines(readChunks(path));
}

/**
 * Splits bytes into batches of lines, without decoding them: most bytes of a log are never needed as text.
 *
 * @param shrink Takes what is not needed out of a long line, or out of its start. Only the rest counts towards the limit.
 */
export function* splitLines(
  chunks: Iterable<Buffer>,
  limit: number = MAX_LINE_BYTES,
  shrink?: (bytes: Buffer) => Buffer,
): Iterable<Line[]> {
  /** Copies of the start of a line that goes on in a later chunk. */
  let pieces: Buffer[] = [];
  let length = 0;
  let number = 0;
  let ordinal = 0;
  let lines: Line[] = [];

  const add = (buffer: Buffer, start: number, end: number, ended: boolean, tooLong: boolean): void => {
    number++;
    if (!tooLong && isBlank(buffer, start, end)) return;
    const shrunk = end - start >= WORTH_SHRINKING && shrink?.(buffer.subarray(start, end));
    if (shrunk) [buffer, start, end] = [shrunk, 0, shrunk.length];
    lines.push({ buffer, start, end, number, ordinal: ++ordinal, ended, tooLong });
  };
  const extend = (piece: Buffer): void => {
    if (shrink && length <= limit && length + piece.length > limit) {
      const shrunk = shrink(Buffer.concat(pieces));
      // A smaller gain would have the line shrunk again for each chunk.
      if (shrunk.length <= length / 2) [pieces, length] = [[shrunk], shrunk.length];
    }
    if (length + piece.length <= limit) pieces.push(Buffer.from(piece));
    else if (length <= limit) pieces = [Buffer.concat([...pieces, piece], Math.min(limit, HEAD_BYTES))];
    length += piece.length;
  };
  const addPieces = (ended: boolean): void => {
    const buffer = Buffer.concat(pieces);
    add(buffer, 0, buffer.length, ended, length > limit);
    pieces = [];
    length = 0;
  };

  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      if (length === 0 && end - start <= limit) add(chunk, start, end, true, false);
      else {
        extend(chunk.subarray(start, end));
        addPieces(true);
      }
      start = end + 1;
      if (lines.length === BATCH_LINES) yield lines.splice(0);
    }
    extend(chunk.subarray(start));
    yield lines;
    lines = [];
  }
  addPieces(false);
  if (lines.length > 0) yield lines;
}

/** A line's text without its surrounding white space, which to `trim` includes a byte-order mark and a carriage return. */
export function lineText({ buffer, start, end }: Line): string {
  return buffer.toString('utf8', start, end).trim();
}

export function reportTooLong(path: string, line: Line, report: ReadReport): void {
  report.damage(
    path,
    line.number,
    'line-too-long',
    `the line is longer than the limit of ${limitText(MAX_LINE_BYTES)}`,
  );
}

function isBlank(buffer: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = buffer[at] ?? 0;
    if (byte > SPACE || byte < TAB) return false;
  }
  return true;
}
