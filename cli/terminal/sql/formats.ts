import { csvLines } from '../../../display/csv.js';
import { counted } from '../../../display/format.js';
import { cellText, toJson } from '../../../display/json.js';
import { safeText } from '../../../pipeline/text/safe-text.js';
import type { SqlResult } from '../../../query/sql.js';
import { rowObject, type SqlValue } from '../../../query/sql-value.js';
import { style } from '../output.js';
import { layOutRecords, layOutTable, type TableLayout } from '../table.js';

/** Turns a result into text, a batch at a time. `raw` keeps CSV cells that a spreadsheet would run. */
type Format = (result: SqlResult, raw: boolean) => AsyncIterable<string>;

export const SQL_FORMATS = { table, json, jsonl, csv } satisfies Record<string, Format>;

const ROWS_MEASURED = 1000;

async function* table({ columns, batches }: SqlResult): AsyncIterable<string> {
  if (columns.map(({ name }) => name).join() === 'explain_key,explain_value') {
    // A plan is a drawing, which a cell would put on one line.
    for await (const batch of batches) yield batch.map(([, plan]) => `${safeText(String(plan)).trimEnd()}\n`).join('');
    return;
  }
  const heads = columns.map(({ name, type }) => ({ name, numeric: type === 'number', whole: type === 'instant' }));
  const text = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');
  let layout: TableLayout | undefined;
  let count = 0;
  for await (const batch of withFullFirstBatch(batches)) {
    const rows = batch.map((row) => row.map((value, n) => cellText(value, columns[n]?.type)));
    if (!layout) {
      layout = layOutTable(heads, rows);
      if (!layout.fits) layout = layOutRecords(heads);
      yield text(layout.head);
    }
    yield text(layout.body(rows));
    count += rows.length;
  }
  if (!layout) {
    const { head, fits } = layOutTable(heads, []);
    if (fits) yield text(head);
  }
  if (process.stdout.isTTY) yield text([style.dim(counted(count, 'row'))]);
}

/** A table takes its widths from the first batch, and DuckDB may give even a short result in several. */
async function* withFullFirstBatch(batches: SqlResult['batches']): SqlResult['batches'] {
  let first: SqlValue[][] | null = [];
  for await (const batch of batches) {
    if (first === null) yield batch;
    else if (first.push(...batch) >= ROWS_MEASURED) {
      yield first;
      first = null;
    }
  }
  if (first?.length) yield first;
}

async function* json({ columns, batches }: SqlResult): AsyncIterable<string> {
  let separator = '[\n';
  for await (const batch of batches) {
    yield separator + batch.map((row) => `  ${toJson(rowObject(columns, row))}`).join(',\n');
    separator = ',\n';
  }
  yield separator === '[\n' ? '[]\n' : '\n]\n';
}

async function* jsonl({ columns, batches }: SqlResult): AsyncIterable<string> {
  for await (const batch of batches) yield batch.map((row) => `${toJson(rowObject(columns, row))}\n`).join('');
}

async function* csv({ columns, batches }: SqlResult, raw: boolean): AsyncIterable<string> {
  const lines = (rows: SqlValue[][]): string =>
    process.stdout.isTTY ? safeText(csvLines(rows, raw)) : csvLines(rows, raw);
  yield lines([columns.map(({ name }) => name)]);
  for await (const batch of batches) yield lines(batch);
}
