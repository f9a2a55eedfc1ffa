import type { Command } from 'commander';
import { PUBLIC_VIEWS } from '../../../library/archive/views.js';
import { suggestion } from '../../invocation.js';
import { blockLines } from '../block.js';
import { style } from '../output.js';
import { SQL_EXAMPLES } from './examples.js';

/** The public views with their columns, and queries to start from. */
export function sqlGuide(command: Command): string[] {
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
