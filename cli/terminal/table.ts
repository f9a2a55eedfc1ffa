import Table from 'cli-table3';
import stringWidth from 'string-width';
import { fit } from '../../library/display/fit.js';
import { safeLine } from '../../pipeline/safe-text.js';
import { style, terminalWidth } from './output.js';

export interface TableColumn {
  readonly name: string;
  /** Aligned to the right, and never cut. */
  readonly numeric?: boolean;
  /** Never cut, like an id that is there to be copied. */
  readonly whole?: boolean;
}

type Row = readonly string[];

export interface Layout {
  readonly head: string[];
  /** False if even the narrowest columns are too many for the terminal. */
  readonly fits: boolean;
  body(rows: readonly Row[]): string[];
}

const GAP = '  ';
const NARROWEST = 8;
/** In a pipe, a longer cell runs past its column, so that it does not pad every other row. */
const WIDEST_PADDED = 120;
/** The library's layout takes time in the square of the rows, so it gets a few at a time. */
const PAGE = 50;
const BORDERS = ['top', 'bottom', 'mid', 'left', 'right'].flatMap((side, _, sides) => [
  side,
  ...sides.map((other) => `${side}-${other}`),
]);

/** The lines of a table that fits the terminal. Cells are plain text, and are made safe here. */
export function tableLines(columns: readonly TableColumn[], rows: readonly Row[]): string[] {
  const { head, body } = layOutTable(columns, rows);
  return [...head, ...body(rows)];
}

/** For rows that stream: the widths come from `sample`. */
export function layOutTable(columns: readonly TableColumn[], sample: readonly Row[]): Layout {
  const names = columns.map(({ name }) => name);
  const widths = chooseWidths(columns, [names, ...sample]);
  const cutting = Number.isFinite(terminalWidth());

  const page = (rows: readonly Row[]): string[] => {
    const cells = rows.map((row) =>
      columns.map(({ numeric, whole }, n) => {
        const text = row[n] ?? '';
        const width = widths[n] ?? 0;
        return cutting && !numeric && !whole ? fit(safeLine(text.slice(0, 50 * width)), width) : safeLine(text);
      }),
    );
    const table = new Table({
      chars: { ...Object.fromEntries(BORDERS.map((border) => [border, ''])), middle: GAP },
      style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
      colAligns: columns.map(({ numeric }) => (numeric ? 'right' : 'left')),
    });
    // The rule holds every page to the same widths.
    table.push(
      widths.map((width) => '─'.repeat(width)),
      ...cells,
    );
    return table
      .toString()
      .split('\n')
      .map((line) => line.trimEnd());
  };
  const overflows = (row: Row): boolean => !cutting && row.some((cell) => cell.length > WIDEST_PADDED);

  const [rule = '', title = ''] = page([names]);
  return {
    head: [style.bold(title), style.dim(rule)],
    fits: rule.length <= terminalWidth(),
    body(rows) {
      const lines: string[] = [];
      for (let at = 0; at < rows.length; at += PAGE) {
        const some = rows.slice(at, at + PAGE);
        for (const part of some.some(overflows) ? some.map((row) => [row]) : [some]) lines.push(...page(part).slice(1));
      }
      return lines;
    },
  };
}

/** For rows too wide to be a table: a line for each cell, under a rule with the row's number. */
export function layOutRecords(columns: readonly TableColumn[]): Layout {
  const width = terminalWidth();
  const names = columns.map(({ name }) => fit(safeLine(name), Math.floor(width / 3)));
  const widest = Math.max(...names.map((name) => stringWidth(name)));
  const labels = names.map((name) => style.bold(name) + ' '.repeat(widest - stringWidth(name)) + GAP);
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
function chooseWidths(columns: readonly TableColumn[], rows: readonly Row[]): number[] {
  const room = terminalWidth() - GAP.length * (columns.length - 1);
  const most = Number.isFinite(room) ? Math.max(room, NARROWEST) : WIDEST_PADDED;
  const widths = columns.map((_, n) =>
    rows.reduce(
      (widest, row) => Math.max(widest, Math.min(most, stringWidth(safeLine(row[n]?.slice(0, 2 * most) ?? '')))),
      1,
    ),
  );
  const capped = (cap: number): number[] =>
    widths.map((width, n) => (columns[n]?.numeric || columns[n]?.whole ? width : Math.min(width, cap)));
  let cap = most;
  while (cap > NARROWEST && capped(cap).reduce((sum, width) => sum + width, 0) > room) cap--;
  return capped(cap);
}
