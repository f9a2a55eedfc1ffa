import { cellsOf, fit } from '../../display/fit.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import { style, terminalWidth } from './output.js';

export interface TableColumn {
  readonly name: string;
  /** Aligned to the right, and never cut. */
  readonly numeric?: boolean;
  /** Never cut, like an id that is there to be copied. */
  readonly whole?: boolean;
}

type Cells = readonly string[];

export interface TableLayout {
  readonly head: string[];
  /** False if even the narrowest columns are too many for the terminal. */
  readonly fits: boolean;
  body(rows: readonly Cells[]): string[];
}

const GAP = '  ';
const NARROWEST = 8;
/** In a pipe, a longer cell runs past its column, so that it does not pad every other row. */
const WIDEST_PADDED = 120;

/** The lines of a table that fits the terminal. Cells are plain text, and are made safe here. */
export function tableLines(columns: readonly TableColumn[], rows: readonly Cells[]): string[] {
  const { head, body } = layOutTable(columns, rows);
  return [...head, ...body(rows)];
}

/** For rows that stream: the widths come from `sample`. */
export function layOutTable(columns: readonly TableColumn[], sample: readonly Cells[]): TableLayout {
  const names = columns.map(({ name }) => name);
  const widths = chooseWidths(columns, [names, ...sample]);
  const cutting = Number.isFinite(terminalWidth());

  const line = (row: Cells): string => {
    const cells = columns.map(({ numeric, whole }, n) => {
      const [text, width] = [row[n] ?? '', widths[n] ?? 0];
      const cell = cutting && !numeric && !whole ? fit(safeLine(text.slice(0, 50 * width)), width) : safeLine(text);
      const padding = ' '.repeat(Math.max(0, width - cellsOf(cell)));
      return numeric ? padding + cell : cell + padding;
    });
    return cells.join(GAP).trimEnd();
  };

  const rule = widths.map((width) => '─'.repeat(width)).join(GAP);
  return {
    head: [style.bold(line(names)), style.dim(rule)],
    fits: rule.length <= terminalWidth(),
    body: (rows) => rows.map(line),
  };
}

/** For rows too wide to be a table: a line for each cell, under a rule with the row's number. */
export function layOutRecords(columns: readonly TableColumn[]): TableLayout {
  const width = terminalWidth();
  const names = columns.map(({ name }) => fit(safeLine(name), Math.floor(width / 3)));
  const widest = Math.max(...names.map((name) => cellsOf(name)));
  const labels = names.map((name) => style.bold(name) + ' '.repeat(widest - cellsOf(name)) + GAP);
  const room = Math.max(1, width - widest - GAP.length);
  let count = 0;
  return {
    head: [],
    fits: true,
    body: (rows) =>
      rows.flatMap((row) => [
        style.dim(`── ${++count} `.padEnd(width, '─')),
        ...labels.map((label, n) => (label + fit(safeLine((row[n] ?? '').slice(0, 50 * room)), room)).trimEnd()),
      ]),
  };
}

/** Narrows the widest columns first, until the table fits. */
function chooseWidths(columns: readonly TableColumn[], rows: readonly Cells[]): number[] {
  const room = terminalWidth() - GAP.length * (columns.length - 1);
  const most = Number.isFinite(room) ? Math.max(room, NARROWEST) : WIDEST_PADDED;
  const widths = columns.map((_, n) =>
    rows.reduce(
      (widest, row) => Math.max(widest, Math.min(most, cellsOf(safeLine(row[n]?.slice(0, 2 * most) ?? '')))),
      1,
    ),
  );
  const capped = (cap: number): number[] =>
    widths.map((width, n) => (columns[n]?.numeric || columns[n]?.whole ? width : Math.min(width, cap)));
  let cap = most;
  while (cap > NARROWEST && capped(cap).reduce((sum, width) => sum + width, 0) > room) cap--;
  return capped(cap);
}
