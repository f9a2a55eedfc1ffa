import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { addExamples } from '../options.js';
import { print, write } from '../terminal/output.js';
import { SQL_EXAMPLES } from '../terminal/sql/examples.js';
import { SQL_FORMATS } from '../terminal/sql/formats.js';
import { sqlGuide } from '../terminal/sql/guide.js';
import { parquetOption, withViews } from '../views.js';

interface Flags {
  readonly format: keyof typeof SQL_FORMATS;
  readonly raw?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[query]', 'the SQL; without it, stdin is read, or in a terminal the views are shown')
    .addOption(new Option('--format <format>', 'how to print rows').choices(Object.keys(SQL_FORMATS)).default('table'))
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--raw', 'in CSV, leave cells that a spreadsheet would run as a formula')
    .addOption(parquetOption())
    .action(async (given: string | undefined, { format, raw = false }: Flags) => {
      if (given === undefined && process.stdin.isTTY) return print(sqlGuide(command));
      const query = given === undefined || given === '-' ? await text(process.stdin) : given;
      await withViews(command, async (views) => {
        for await (const chunk of SQL_FORMATS[format](await views.streamSql(query), raw)) await write(chunk);
      });
    });
  addExamples(command, ...SQL_EXAMPLES, 'sql --format csv < query.sql > result.csv');
}
