import { type Command, Option } from 'commander';
import { costNotes } from '../../display/cost.js';
import { isEmpty } from '../../display/figures.js';
import { sourceNotes } from '../../display/source-notes.js';
import { wasteNotes } from '../../display/waste.js';
import { groupingsOf, type StatsOptions } from '../../library/archive/options.js';
import type { Views } from '../../library/archive/views.js';
import { GROUPINGS, type Grouping, type StatsResult } from '../../query/stats/results.js';
import { addExamples, addFilterOptions, jsonOption, repeated } from '../options.js';
import { print, printJson, style, warn, writeVerbatim } from '../terminal/output.js';
import { statsCsv, wasteCsv } from '../terminal/results/stats-csv.js';
import { groupLines, totalLines } from '../terminal/results/stats-text.js';
import { wasteLines } from '../terminal/results/stats-waste.js';
import { parquetOption, withViews } from '../views.js';

const FORMATS = ['table', 'csv', 'json'] as const;

interface Flags extends StatsOptions {
  readonly format: (typeof FORMATS)[number];
}

export function define(command: Command): void {
  command
    .description(['Print totals of work, tokens and cost.', ...sourceNotes()].join(' '))
    .option('--by <group>', `a row for each; may repeat: ${GROUPINGS.join(', ')}`, repeated)
    .addOption(new Option('--waste', 'what pauses and long contexts cost, and in which sessions').conflicts('by'));
  addFilterOptions(command)
    .addOption(parquetOption())
    .addOption(new Option('--format <format>', 'csv is for a spreadsheet').choices(FORMATS).default('table'))
    .addOption(jsonOption().implies({ format: 'json' }))
    .action((flags: Flags) => {
      const by = groupingsOf(flags);
      return withViews(command, async (views) => {
        const { stats: result, sources } = await views.sourcedStats(flags);
        if (isEmpty(result.total)) warn('No sessions were found.');
        if (flags.format === 'json') return printJson(result);
        if (flags.format === 'csv') return writeVerbatim(result.waste ? wasteCsv(result.waste) : statsCsv(result));
        const lines = await linesOf(result, by, views);
        const notes = notesOn(result, flags, sources);
        await print(notes.length > 0 ? [...lines, '', ...notes.map(style.dim)] : lines);
      });
    });
  addExamples(
    command,
    'stats',
    'stats --by model --since 30d',
    'stats --waste --since 30d',
    'stats --by week --by project --format csv',
    'stats --by archive --parquet ~/team/history --json',
  );
}

async function linesOf(result: StatsResult, by: readonly Grouping[], views: Views): Promise<string[]> {
  const { total, groups, waste } = result;
  if (waste) return wasteLines(result, await views.shortIds(waste.flatMap(({ sessions }) => sessions)));
  if (by.length === 0) return totalLines(total);
  const sessions = groups.flatMap(({ session }) => (session ? { session_id: session } : []));
  return groupLines(by, groups, total, await views.shortIds(sessions));
}

function notesOn(result: StatsResult, flags: Flags, sources: readonly string[]): string[] {
  const { total, groups } = result;
  const spans = groups.reduce((sum, { sessions }) => sum + sessions, 0) > total.sessions;
  const notes = spans ? ['A session that spans several rows counts in each, and once in the total.'] : [];
  if (flags.kind) return ['--kind counts entries, so it leaves out model calls and their cost.', ...notes];
  return [...costNotes([total], result), ...wasteNotes(result), ...sourceNotes(sources), ...notes];
}
