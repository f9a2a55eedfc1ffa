import { type Command, Option } from 'commander';
import { costNotes, costText } from '../../display/cost.js';
import { NOTHING_FOUND } from '../../display/findings.js';
import { grouped, localDay } from '../../display/format.js';
import { titleOf } from '../../display/session-label.js';
import { DEFAULT_LIMITS } from '../../library/archive/options.js';
import { LIST_ORDERS, type ListedSession, type ListOrder } from '../../query/sessions/results.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, jsonOption, limitOption, type ResultFlags } from '../options.js';
import { EXIT, print, printJson, style, warn } from '../terminal/output.js';
import type { ShortIds } from '../terminal/results/place.js';
import { tableLines } from '../terminal/table.js';

interface Flags extends ResultFlags {
  readonly sort: ListOrder;
}

export function define(command: Command): void {
  addFilterOptions(command)
    .addOption(
      new Option('--sort <order>', 'latest or largest first; size counts entries')
        .choices(LIST_ORDERS)
        .default('updated'),
    )
    .addOption(limitOption(DEFAULT_LIMITS.list))
    .addOption(jsonOption())
    .action((flags: Flags) =>
      withArchive(command, async (archive) => {
        const result = await archive.list(flags);
        const { sessions, more } = result;
        if (sessions.length === 0) process.exitCode = EXIT.nothingFound;
        if (flags.json) return printJson(result);
        if (sessions.length === 0) return warn(`${NOTHING_FOUND.sessions}.`);
        const notes = flags.sort === 'cost' ? costNotes(sessions, result) : [];
        const table = sessionTable(sessions, await archive.shortIds(sessions), flags.sort);
        await print(notes.length > 0 ? [...table, '', ...notes.map(style.dim)] : table);
        if (more)
          warn(`There are ${flags.sort === 'updated' ? 'earlier' : 'more'} sessions: raise --limit to see them.`);
      }),
    );
  addExamples(command, 'list --project . --since 2w', 'list --kind failure', 'list --sort cost --since 30d --limit 5');
}

/** It shows the value that it is sorted by. */
function sessionTable(sessions: readonly ListedSession[], ids: ShortIds, sort: ListOrder): string[] {
  const time = sort === 'started' ? sort : 'updated';
  const withCost = sort === 'cost';
  const columns = [
    { name: 'id', whole: true },
    { name: time, whole: true },
    { name: 'project' },
    { name: 'entries', numeric: true },
    ...(withCost ? [{ name: 'cost', numeric: true }] : []),
    { name: 'title' },
  ];
  const rows = sessions.map((session) => [
    ids.get(session.session_id) ?? session.session_id,
    localDay(session[`${time}_at`]),
    session.project ?? '',
    grouped(session.entries),
    ...(withCost ? [costText(session)] : []),
    `${session.prompts_only ? '(prompts only) ' : ''}${titleOf(session)}`,
  ]);
  return tableLines(columns, rows);
}
