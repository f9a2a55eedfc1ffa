import type { Command } from 'commander';
import { ENTRY_VIEWS, STORED_VIEWS } from '../../sinks/duckdb/views.js';
import { suggestion } from '../invocation.js';
import { style } from './output.js';

export const SQL_EXAMPLES = [
  'sql "SELECT project, count(*) AS sessions FROM sessions GROUP BY ALL ORDER BY 2 DESC"',
  'sql "SELECT model, sum(cost_usd) AS usd FROM usage GROUP BY ALL ORDER BY 2 DESC"',
  `sql "SELECT command, exit_code FROM commands WHERE status = 'failed' LIMIT 10"`,
] as const;

/** The public views with their columns, and queries to start from. */
export function sqlGuide(command: Command): string[] {
  return [
    ...[...STORED_VIEWS, ...ENTRY_VIEWS].flatMap(({ name, comment, columns }) => [
      `${style.bold(name)}  ${comment}`,
      `  ${style.dim(columns.map(([column]) => column).join(', '))}`,
    ]),
    '',
    'Try:',
    ...SQL_EXAMPLES.map((example) => `  ${suggestion(command, example)}`),
  ];
}
