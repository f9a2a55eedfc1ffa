import type { Command } from 'commander';
import { PUBLIC_VIEWS } from '../../../library/archive/views.js';
import { suggestion } from '../../invocation.js';
import { style } from '../output.js';

export const SQL_EXAMPLES = [
  'sql "SELECT project, count(*) AS sessions FROM sessions GROUP BY ALL ORDER BY 2 DESC"',
  'sql "SELECT model, sum(estimated_cost_usd) FROM usage GROUP BY ALL ORDER BY 2 DESC"',
  `sql "SELECT command, exit_code FROM commands WHERE outcome = 'failed' LIMIT 10"`,
] as const;

/** The public views with their columns, and queries to start from. */
export async function sqlGuide(command: Command): Promise<string[]> {
  // `run` takes its example from this file, and should not pay for the wrapping.
  const { blockLines } = await import('../block.js');
  return [
    ...PUBLIC_VIEWS.flatMap(({ name, comment, columns }) => [
      `${style.bold(name)}  ${comment}`,
      ...blockLines(columns.map(([column]) => column).join(', '), { indent: '  ', colour: () => style.dim }),
    ]),
    '',
    'Try:',
    ...SQL_EXAMPLES.map((example) => `  ${suggestion(command, example)}`),
  ];
}
