// Reads and writes the hunks of a unified diff. The page uses it too, so it imports nothing.
// The `diff` package's parser would refuse what logs hold: headers with no numbers, wrong counts and cut text.

/** A row of a diff's text. `mark` and `text` together are the row as it was written. */
export interface DiffRow {
  /** A `note` starts with a backslash. `other` is what no hunk can hold. */
  readonly type: 'header' | 'same' | 'remove' | 'add' | 'note' | 'other';
  /** What is not the file's text. After a header's mark, git quotes an earlier line of the file. */
  readonly mark: string;
  readonly text: string;
  /** In the file before the edit for a removed line, and else after it. Null where the diff does not say. */
  readonly number: number | null;
  /** Only on a header that has numbers. */
  readonly ranges?: { readonly before: LineRange; readonly after: LineRange };
}

export interface LineRange {
  /** How many lines of the file lie before it. */
  readonly at: number;
  readonly count: number;
}

/** A line of a file in a hunk. Its text has the ending that it has in the file, which for the last line may be none. */
export interface DiffLine {
  readonly mark: ' ' | '-' | '+';
  readonly text: string;
}

export interface Hunk {
  /** How many lines of the old file lie before it. Null if the log does not say. */
  readonly at: number | null;
  readonly lines: readonly DiffLine[];
}

const HEADER = /^@@(?: -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)? ?/;
const NO_NEWLINE = '\\ No newline at end of file';
const MARKS = { same: ' ', remove: '-', add: '+' } as const;
/** No file that an agent edits is longer. A wrong number would otherwise cost memory without end. */
const MOST_LINES = 5_000_000;

/** A row for each piece between line feeds. It takes any text, since a diff may be cut, redacted or part of an output. */
export function diffRows(diff: string): DiffRow[] {
  let before = Number.NaN;
  let after = Number.NaN;
  return diff.split('\n').map((row): DiffRow => {
    const mark = row.charAt(0);
    if (mark === '-') return { type: 'remove', mark, text: row.slice(1), number: ++before || null };
    if (mark === '+') return { type: 'add', mark, text: row.slice(1), number: ++after || null };
    // Editors and models drop the space that marks an empty line.
    if (mark === ' ' || mark === '') {
      before++;
      return { type: 'same', mark, text: row.slice(1), number: ++after || null };
    }
    if (row === NO_NEWLINE) return { type: 'note', mark: row, text: '', number: null };
    const [header, oldStart, oldCount, newStart, newCount] = HEADER.exec(row) ?? [];
    if (header === undefined) return { type: mark === '\\' ? 'note' : 'other', mark: '', text: row, number: null };
    const ranges = { before: rangeOf(oldStart, oldCount), after: rangeOf(newStart, newCount) };
    [before, after] = [ranges.before.at, ranges.after.at];
    return { type: 'header', mark: header, text: row.slice(header.length), number: null, ...(oldStart && { ranges }) };
  });
}

/** An empty range names the line before it. */
function rangeOf(start: string | undefined, count = '1'): LineRange {
  return { at: Number(start) - (count === '0' ? 0 : 1), count: Number(count) };
}

export function hunkHeader(before: LineRange, after: LineRange): string {
  const text = ({ at, count }: LineRange): string => `${count === 0 ? at : at + 1},${count}`;
  return `@@ -${text(before)} +${text(after)} @@`;
}

/** The file's lines among the rows, each with `ending` unless a note follows it. */
export function fileLines(rows: readonly DiffRow[], ending = '\n'): DiffLine[] {
  const lines: DiffLine[] = [];
  rows.forEach(({ type, text }, n) => {
    if (type !== 'same' && type !== 'remove' && type !== 'add') return;
    lines.push({ mark: MARKS[type], text: rows[n + 1]?.type === 'note' ? text : text + ending });
  });
  return lines;
}

/** The text of the lines that a hunk finds (`-`) or leaves (`+`). */
export function sideOf(lines: readonly DiffLine[], side: '-' | '+'): string[] {
  return lines.filter(({ mark }) => mark === ' ' || mark === side).map(({ text }) => text);
}

/** The hunks of a stored diff, with `ending` at the end of each line. Null if it is not well formed. */
export function parseHunks(diff: string, ending = '\n'): Hunk[] | null {
  if (diff === '') return [];
  const rows = diffRows(diff.replace(/\n$/, ''));
  const starts = rows.flatMap(({ type }, n) => (type === 'header' ? n : []));
  if (starts[0] !== 0 || rows.some(({ type }) => type === 'other')) return null;
  const hunks: Hunk[] = [];
  for (const [n, start] of starts.entries()) {
    const lines = fileLines(rows.slice(start, starts[n + 1]), ending);
    const { before, after } = rows[start]?.ranges ?? {};
    const isCounted = sideOf(lines, '-').length === before?.count && sideOf(lines, '+').length === after?.count;
    if (before && (!isCounted || before.at < 0 || before.at > MOST_LINES)) return null;
    hunks.push({ at: before?.at ?? null, lines });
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
    patch += `${hunkHeader({ at, count: found }, { at: at + growth, count: left })}\n`;
    for (const { mark, text } of hunk.lines) patch += mark + text + (text.endsWith('\n') ? '' : `\n${NO_NEWLINE}\n`);
    growth += left - found;
  }
  return patch;
}
