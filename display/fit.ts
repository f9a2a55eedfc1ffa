import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import { safeLine } from '../pipeline/text/safe-text.js';

/** Cuts a line, which may be coloured, to a width in terminal cells. */
export function fit(line: string, width: number): string {
  if (width === Number.POSITIVE_INFINITY) return line;
  const cut = cliTruncate(line.slice(0, 20 * width), width);
  // The library keeps a wide character that starts in the last free cell.
  return cut !== line && stringWidth(cut) > width ? cliTruncate(cut, width - 1) : cut;
}

/** A project or model, cut to about this many letters. A CJK character counts as two. */
export function shortName(name: string, letters = 48): string {
  return fit(safeLine(name), letters);
}
