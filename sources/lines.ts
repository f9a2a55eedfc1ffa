import { createReadStream } from 'node:fs';
import type { Findings } from '../pipeline/findings.js';
import { inMiB, MAX_LINE_BYTES } from './limits.js';

export interface Line {
  /** As an editor counts. */
  readonly number: number;
  /** Counts the lines that are not blank. */
  readonly ordinal: number;
  /** Without the line feed. Of a line past the limit, only its first bytes. */
  readonly bytes: Buffer;
  /** False for a last line without a line feed, which may still be being written. */
  readonly ended: boolean;
  readonly tooLong: boolean;
}

const LINE_FEED = 0x0a;
const SPACE = 0x20;
const TAB = 0x09;
const CHUNK_BYTES = 2 ** 19;
const HEAD_BYTES = 1024;

export function readLines(path: string): AsyncIterable<Line[]> {
  return splitLines(createReadStream(path, { highWaterMark: CHUNK_BYTES }));
}

/** Splits bytes into batches of lines, without decoding them: most bytes of a log are never needed as text. */
export async function* splitLines(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  limit: number = MAX_LINE_BYTES,
): AsyncIterable<Line[]> {
  let pieces: Buffer[] = [];
  let length = 0;
  let number = 0;
  let ordinal = 0;

  const extend = (piece: Buffer): void => {
    if (length <= limit) pieces.push(piece);
    if (length <= limit && length + piece.length > limit) pieces = [Buffer.concat(pieces, Math.min(limit, HEAD_BYTES))];
    length += piece.length;
  };
  const finish = (lines: Line[], ended: boolean): void => {
    const bytes = (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
    const tooLong = length > limit;
    number++;
    if (tooLong || !isBlank(bytes)) lines.push({ number, ordinal: ++ordinal, bytes, ended, tooLong });
    pieces = [];
    length = 0;
  };

  for await (const chunk of chunks) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      extend(chunk.subarray(start, end));
      finish(lines, true);
      start = end + 1;
    }
    if (start < chunk.length) extend(chunk.subarray(start));
    if (lines.length > 0) yield lines;
  }
  const last: Line[] = [];
  finish(last, false);
  if (last.length > 0) yield last;
}

/** A line's text without its surrounding white space, which to `trim` includes a byte-order mark and a carriage return. */
export function lineText(line: Line): string {
  return line.bytes.toString().trim();
}

export function reportTooLong(path: string, line: Line, findings: Findings): void {
  findings.damage(path, line.number, 'line-too-long', `the line is longer than the limit of ${inMiB(MAX_LINE_BYTES)}`);
}

function isBlank(bytes: Buffer): boolean {
  for (const byte of bytes) if (byte > SPACE || byte < TAB) return false;
  return true;
}
