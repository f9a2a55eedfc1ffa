import { type Command, Option } from 'commander';
import type { StatsOptions } from '../../library/archive/archive.js';
import { GROUPINGS } from '../../library/archive/options.js';
import { COST_NOTE, isEmpty } from '../../library/display/figures.js';
import type { Grouping } from '../../query/stats/results.js';
import { parquetOption, withViews } from '../context.js';
import { addExamples, addFilterOptions, jsonOption } from '../options.js';
import { print, printJson, style, warn } from '../terminal/output.js';
import { groupLines, totalLines } from '../terminal/results/stats-text.js';

interface Flags extends StatsOptions {
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description(`Print totals of work, tokens and cost. ${COST_NOTE}`)
    .addOption(new Option('--by <group>', 'a row for each').choices(GROUPINGS));
  addFilterOptions(command)
    .addOption(parquetOption())
    .addOption(jsonOption())
    .action((flags: Flags) =>
      withViews(command, async (views) => {
        const result = await views.stats(flags);
        const { total, by, groups: rows } = result;
        if (isEmpty(total)) warn('No sessions were found.');
        if (flags.json) return printJson(result);
        const notes = [
          flags.kind ? '--kind counts entries, so it leaves out model calls and their cost.' : COST_NOTE,
          ...(rows.reduce((sum, row) => sum + row.sessions, 0) > total.sessions
            ? [`A session that spans several ${by}s counts in each, and once in the total.`]
            : []),
        ];
        await print([
          ...(by ? groupLines([by].flat()[0] as Grouping, rows, total) : totalLines(total)),
          '',
          ...notes.map(style.dim),
        ]);
      }),
    );
  addExamples(command, 'stats', 'stats --by model --since 30d', 'stats --by archive --parquet ~/team/history --json');
}
