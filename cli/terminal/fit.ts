import cliTruncate from 'cli-truncate';

/** Cuts a line, which may be coloured, to a width in terminal cells. */
export function fit(line: string, width: number): string {
  return width === Number.POSITIVE_INFINITY ? line : cliTruncate(line.slice(0, 20 * width), width);
}
