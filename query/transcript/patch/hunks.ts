import { hunkRange, NO_NEWLINE } from '../../../pipeline/text/unified-diff.js';

/** A line of a diff. Its text has the ending that it has in the file, which for the last line may be none. */
export interface DiffLine {
  readonly mark: ' ' | '-' | '+';
  readonly text: string;
}

export interface Hunk {
  /** How many lines of the old file lie before it. Null if the log does not say. */
  readonly at: number | null;
  readonly lines: readonly DiffLine[];
}

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** No file that an agent edits is longer. A wrong number would otherwise cost memory without end. */
const MOST_LINES = 5_000_000;

/** The text of the lines that a hunk finds (`-`) or leaves (`+`). */
export function sideOf(lines: readonly DiffLine[], side: '-' | '+'): string[] {
  return lines.flatMap(({ mark, text }) => (mark === ' ' || mark === side ? text : []));
}

/** The hunks of a stored diff, with `ending` at the end of each line. Null if it is not well formed. */
export function parseHunks(diff: string, ending: string): Hunk[] | null {
  const hunks: Hunk[] = [];
  for (const part of diff === '' ? [] : diff.split(/(?<=\n)(?=@@)/)) {
    const [header = '', ...rows] = part.replace(/\n$/, '').split('\n');
    const lines: DiffLine[] = [];
    for (const [n, row] of rows.entries()) {
      const mark = row[0] ?? ' ';
      if (mark === '\\') continue;
      if (mark !== ' ' && mark !== '-' && mark !== '+') return null;
      lines.push({ mark, text: row.slice(1) + (rows[n + 1]?.startsWith('\\') ? '' : ending) });
    }
    const [numbered, start, found = '1', left = '1'] = HEADER.exec(header) ?? [];
    // An empty range names the line before it.
    const at = numbered ? Number(start) - (found === '0' ? 0 : 1) : null;
    const isCounted = sideOf(lines, '-').length === Number(found) && sideOf(lines, '+').length === Number(left);
    if (at === null ? !header.startsWith('@@') : !isCounted || at < 0 || at > MOST_LINES) return null;
    hunks.push({ at, lines });
  }
  return hunks;
}

/** Hunks of one file, in order, as git writes them. */
export function formatHunks(hunks: readonly Hunk[]): string {
  let growth = 0;
  let patch = '';
  for (const hunk of hunks) {
    const at = hunk.at ?? 0;
    const [found, left] = [sideOf(hunk.lines, '-').length, sideOf(hunk.lines, '+').length];
    patch += `@@ -${hunkRange(at, found)} +${hunkRange(at + growth, left)} @@\n`;
    for (const { mark, text } of hunk.lines) patch += mark + text + (text.endsWith('\n') ? '' : `\n${NO_NEWLINE}\n`);
    growth += left - found;
  }
  return patch;
}
