import { costText } from '../../../display/cost.js';
import { cachedTokensOf, compact, dollars, percent, tokensOf, UNNAMED } from '../../../display/figures.js';
import { shortName } from '../../../display/fit.js';
import { grouped } from '../../../display/format.js';
import type { Group, Grouping, Totals } from '../../../query/stats/results.js';
import { style, terminalWidth } from '../output.js';
import { type TableColumn, tableLines } from '../table.js';
import type { ShortIds } from './place.js';

/** Under a dollar, cents would hide most of the amount. */
function costDecimals({ estimated_cost_usd }: Totals): number {
  return (estimated_cost_usd ?? 0) < 1 ? 6 : 2;
}

function lineTotals({ lines_added, lines_removed }: Totals): string {
  return `+${grouped(lines_added)} -${grouped(lines_removed)}`;
}

export function totalLines(total: Totals): string[] {
  const failures = `${grouped(total.failed_commands)} failed (${percent(total.failure_rate)})`;
  const cache = `${grouped(total.cache_read_tokens)} more read from the cache, ${grouped(total.cache_write_tokens)} written to it`;
  const decimals = costDecimals(total);
  const logged = `${dollars(total.cost_usd, decimals)} of it logged`;
  const rows: [name: string, value: string, detail?: string | false][] = [
    ['Sessions', grouped(total.sessions)],
    ['Prompts', grouped(total.prompts)],
    ['Commands', grouped(total.commands), total.commands > 0 && failures],
    ['Edits', grouped(total.edits), total.edits > 0 && `${lineTotals(total)} lines`],
    ['Model calls', grouped(total.calls)],
    ['Input tokens', grouped(total.input_tokens), cachedTokensOf(total) > 0 && cache],
    ['Output tokens', grouped(total.output_tokens)],
    ['Cost', costText(total, decimals), total.estimated_calls > 0 && total.cost_usd !== null && logged],
  ];
  const width = Math.max(...rows.map(([, value]) => value.length));
  return rows.map(
    ([name, value, detail]) => `${name.padEnd(15)}${style.bold(value.padStart(width))}${detail ? `  ${detail}` : ''}`,
  );
}

/** Exact counts of lines and tokens need about this many columns. */
const ROOMY = 140;
/** The figures of work are left out unless there are this many, and more for each column of names. */
const WORK = { figures: 76, eachName: 20 };

export function groupLines(by: readonly Grouping[], groups: readonly Group[], total: Totals, ids: ShortIds): string[] {
  const names = by.flatMap((name) => nameColumns(name, ids));
  const figures = Object.entries(figureColumns(total, names.length, !by.includes('session')));
  const cells = (row: Totals): string[] => figures.map(([, cell]) => cell(row));
  const lines = tableLines(
    [...names, ...figures.map(([name]) => ({ name, numeric: true }))],
    [
      ...groups.map((group) => [...names.map(({ cell }) => cell(group)), ...cells(group)]),
      [...names.map((_, n) => (n === 0 ? 'total' : '')), ...cells(total)],
    ],
  );
  const [, rule = ''] = lines;
  return lines.toSpliced(-1, 0, rule);
}

interface NameColumn extends TableColumn {
  cell(group: Group): string;
}

function nameColumns(name: Grouping, ids: ShortIds): NameColumn[] {
  const cell = (group: Group): string => group[name] ?? UNNAMED[name];
  if (name !== 'session') return [{ name, cell, whole: ['day', 'week', 'month'].includes(name) }];
  return [
    { name, cell: (group) => ids.get(cell(group)) ?? cell(group), whole: true },
    { name: 'title', cell: ({ title }) => shortName(title ?? '') },
  ];
}

type FigureColumns = Record<string, (row: Totals) => string>;

function figureColumns(total: Totals, nameCount: number, countsSessions: boolean): FigureColumns {
  const width = terminalWidth();
  const work: FigureColumns = {
    commands: (row) => grouped(row.commands),
    failed: (row) => percent(row.failure_rate),
    lines: (row) => (width < ROOMY ? compact(row.lines_added + row.lines_removed) : lineTotals(row)),
  };
  const rounded: FigureColumns = {
    tokens: (row) => compact(tokensOf(row)),
    cached: (row) => compact(cachedTokensOf(row)),
  };
  const exact: FigureColumns = {
    calls: (row) => grouped(row.calls),
    'tokens in': (row) => grouped(row.input_tokens),
    'tokens out': (row) => grouped(row.output_tokens),
    'cache read': (row) => grouped(row.cache_read_tokens),
    'cache write': (row) => grouped(row.cache_write_tokens),
  };
  return {
    ...(countsSessions && { sessions: (row) => grouped(row.sessions) }),
    prompts: (row) => grouped(row.prompts),
    ...(width >= WORK.figures + nameCount * WORK.eachName && work),
    ...(width < ROOMY ? rounded : exact),
    cost: (row) => costText(row, costDecimals(total)),
    ...(total.unpriced_calls > 0 && { unpriced: (row) => grouped(row.unpriced_calls) }),
  };
}
