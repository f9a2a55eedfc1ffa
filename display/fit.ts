import type cliTruncate from 'cli-truncate';
import type stringWidth from 'string-width';
import type wrapAnsi from 'wrap-ansi';
import { safeLine } from '../pipeline/text/safe-text.js';

// These take 20 ms to load, for Unicode's tables, and most output does without them. Both bundlers put a package that is
// required off until that call.
declare function require(name: 'cli-truncate'): { default: typeof cliTruncate };
declare function require(name: 'string-width'): { default: typeof stringWidth };
declare function require(name: 'wrap-ansi'): { default: typeof wrapAnsi };

/** Each of these characters takes one cell. */
const NARROW = /^[ -~–…]*$/;

/** How many terminal cells a line takes. It may be coloured. */
export function cellsOf(line: string): number {
  return NARROW.test(line) ? line.length : require('string-width').default(line);
}

/** Cuts a line, which may be coloured, to a width in terminal cells. */
export function fit(line: string, width: number): string {
  if (2 * line.length <= width || (line.length <= width && NARROW.test(line))) return line;
  const truncate = require('cli-truncate').default;
  const cut = truncate(line.slice(0, 20 * width), width);
  // The library keeps a wide character that starts in the last free cell.
  return cut !== line && cellsOf(cut) > width ? truncate(cut, width - 1) : cut;
}

/** The rows of a line, broken between words where it can be. */
export function rowsOf(line: string, width: number): string[] {
  return require('wrap-ansi').default(line, width, { hard: true }).split('\n');
}

/** A project or model, cut to about this many letters. A CJK character counts as two. */
export function shortName(name: string, letters = 48): string {
  return fit(safeLine(name), letters);
}
