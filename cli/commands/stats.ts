import { type Command, Option } from 'commander';
import { COST_NOTE, isEmpty } from '../../library/display/figures.js';
import { GROUPINGS, type Grouping } from '../../query/stats/results.js';
import { groups, totals } from '../../query/stats/stats.js';
import { parquetOption } from '../context.js';
import { addExamples, addFilterOptions, jsonOption } from '../options.js';
import { withScope } from '../report/with-scope.js';
import { print, printJson, style, warn } from '../terminal/output.js';
import { groupLines, totalLines } from '../terminal/stats-text.js';

interface Flags {
  readonly by?: Grouping;
  readonly kind?: string[];
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description(`Print totals of work, tokens and cost. ${COST_NOTE}`)
    .addOption(new Option('--by <group>', 'a row for each').choices(GROUPINGS));
  addFilterOptions(command)
    .addOption(parquetOption())
    .addOption(jsonOption())
    .action(({ by, kind, json }: Flags) =>
      withScope(command, async (scope) => {
        const total = await totals(scope);
        const rows = by ? await groups(scope, by) : [];
        if (isEmpty(total)) warn('No sessions were found.');
        if (json) return printJson({ total, by: by ?? null, groups: rows });
        const notes = [
          kind ? '--kind counts entries, so it leaves out model calls and their cost.' : COST_NOTE,
          ...(rows.reduce((sum, row) => sum + row.sessions, 0) > total.sessions
            ? [`A session that spans several ${by}s counts in each, and once in the total.`]
            : []),
        ];
        await print([...(by ? groupLines(by, rows, total) : totalLines(total)), '', ...notes.map(style.dim)]);
      }),
    );
  addExamples(command, 'stats', 'stats --by model --since 30d', 'stats --by archive --parquet ~/team/history --json');
}
