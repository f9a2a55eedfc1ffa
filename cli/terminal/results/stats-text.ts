import { compact, dollars, percent, UNNAMED } from '../../../library/display/figures.js';
import { grouped } from '../../../library/display/format.js';
import type { Group, Grouping, Totals } from '../../../query/stats/results.js';
import { style, terminalWidth } from '../output.js';
import { tableLines } from '../table.js';

/** Under a dollar, cents would hide most of the amount. */
function costDecimals({ cost_usd }: Totals): number {
  return (cost_usd ?? 0) < 1 ? 6 : 2;
}

export function totalLines(total: Totals): string[] {
  const failures = `${grouped(total.failed_commands)} failed (${percent(total.failure_rate)})`;
  const lines = `+${grouped(total.lines_added)} -${grouped(total.lines_removed)} lines`;
  const cache = `${grouped(total.cache_read_tokens)} more read from the cache, ${grouped(total.cache_write_tokens)} written to it`;
  const rows: [name: string, value: string, detail?: string | false][] = [
    ['Sessions', grouped(total.sessions)],
    ['Prompts', grouped(total.prompts)],
    ['Commands', grouped(total.commands), total.commands > 0 && failures],
    ['Edits', grouped(total.edits), total.edits > 0 && lines],
    ['Model calls', grouped(total.calls)],
    ['Input tokens', grouped(total.input_tokens), total.cache_read_tokens + total.cache_write_tokens > 0 && cache],
    ['Output tokens', grouped(total.output_tokens)],
    ['Cost', dollars(total.cost_usd, costDecimals(total))],
  ];
  const width = Math.max(...rows.map(([, value]) => value.length));
  return rows.map(
    ([name, value, detail]) => `${name.padEnd(15)}${style.bold(value.padStart(width))}${detail ? `  ${detail}` : ''}`,
  );
}

/** Exact counts of lines and tokens need about this many columns. */
const ROOMY = 120;

export function groupLines(by: Grouping, groups: readonly Group[], total: Totals): string[] {
  const columns: Record<string, (row: Totals) => string> = {
    sessions: (row) => grouped(row.sessions),
    prompts: (row) => grouped(row.prompts),
    commands: (row) => grouped(row.commands),
    failed: (row) => percent(row.failure_rate),
    ...(terminalWidth() < ROOMY
      ? {
          lines: (row) => compact(row.lines_added + row.lines_removed),
          tokens: (row) => compact(row.input_tokens + row.output_tokens),
        }
      : {
          lines: (row) => `+${grouped(row.lines_added)} -${grouped(row.lines_removed)}`,
          calls: (row) => grouped(row.calls),
          'tokens in': (row) => grouped(row.input_tokens),
          'tokens out': (row) => grouped(row.output_tokens),
        }),
    cost: (row) => dollars(row.cost_usd, costDecimals(total)),
  };
  const cells = (name: string, row: Totals): string[] => [name, ...Object.values(columns).map((cell) => cell(row))];
  const lines = tableLines(
    [{ name: by }, ...Object.keys(columns).map((name) => ({ name, numeric: true }))],
    [...groups.map((group) => cells(group.key ?? UNNAMED[by], group)), cells('total', total)],
  );
  const [, rule = ''] = lines;
  return lines.toSpliced(-1, 0, rule);
}
