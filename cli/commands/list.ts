import type { Command } from 'commander';
import { DEFAULT_LIMITS } from '../../library/archive/options.js';
import { grouped, localDay } from '../../library/display/format.js';
import type { ListedSession } from '../../query/sessions/results.js';
import { withArchive } from '../context.js';
import { EXIT } from '../exit.js';
import { addExamples, addFilterOptions, jsonOption, limitOption, type ResultFlags } from '../options.js';
import { print, printJson, warn } from '../terminal/output.js';
import type { ShortIds } from '../terminal/results/place.js';
import { titleOf } from '../terminal/results/place.js';
import { tableLines } from '../terminal/table.js';

const COLUMNS = [
  { name: 'id', whole: true },
  { name: 'updated', whole: true },
  { name: 'project' },
  { name: 'entries', numeric: true },
  { name: 'title' },
];

export function define(command: Command): void {
  addFilterOptions(command)
    .addOption(limitOption(DEFAULT_LIMITS.list))
    .addOption(jsonOption())
    .action((flags: ResultFlags) =>
      withArchive(command, async (archive) => {
        const result = await archive.list(flags);
        const { sessions, more } = result;
        if (sessions.length === 0) process.exitCode = EXIT.nothingFound;
        if (flags.json) return printJson(result);
        if (sessions.length === 0) return warn('No session matches.');
        await print(sessionTable(sessions, await archive.shortIds(sessions)));
        if (more) warn('There are earlier sessions: raise --limit to see them.');
      }),
    );
  addExamples(command, 'list --project . --since 2w', 'list --kind failure', 'list --source jetbrains --limit 100');
}

function sessionTable(sessions: readonly ListedSession[], ids: ShortIds): string[] {
  const rows = sessions.map((session) => {
    const { session_id, updated_at, project, entries } = session;
    return [ids.get(session_id) ?? session_id, localDay(updated_at), project ?? '', grouped(entries), titleOf(session)];
  });
  return tableLines(COLUMNS, rows);
}
