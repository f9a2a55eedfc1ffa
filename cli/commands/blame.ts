import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { changeName, lineCounts } from '../../library/display/entry-label.js';
import { counted } from '../../library/display/format.js';
import { safeLine } from '../../pipeline/safe-text.js';
import { absolutePath } from '../../pipeline/typed-paths.js';
import { parseFilter } from '../../query/filter.js';
import { blameFile } from '../../query/sessions/blame.js';
import { tidyPath } from '../../query/sessions/file-match.js';
import type { FileHistory } from '../../query/sessions/results.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, jsonOption, limitOption, type ResultFlags } from '../options.js';
import { printSightings } from '../sightings.js';
import { blockLines } from '../terminal/block.js';
import { style } from '../terminal/output.js';
import { fitted, headingLines, type ShortIds } from '../terminal/session-line.js';

const PATHS_SHOWN = 5;

export function define(command: Command): void {
  addFilterOptions(
    command.argument('<path>', 'a file or a folder: its path from here, its full path, or any end of it'),
  )
    .addOption(limitOption(10))
    .addOption(jsonOption())
    .action(async (typed: string, flags: ResultFlags) => {
      const filter = parseFilter(flags);
      await withArchive(command, async ({ db }) => {
        let [path, sessions]: [string, FileHistory[]] = [typed, []];
        for (path of readingsOf(typed)) {
          sessions = await blameFile(db, path, filter, flags.limit);
          if (sessions.length > 0) break;
        }
        const nothing = `No session read or changed ${typed}.`;
        await printSightings(command, db, { rows: sessions, json: flags.json && { path, sessions }, nothing, lines });
      });
    });
  addExamples(command, 'blame db/Pool.kt', 'blame src/cart --kind edit --since 3m');
}

/** A path that leads to a file from here means that file first, and not every `README.md` of every project. */
function readingsOf(typed: string): string[] {
  if (typed.trim() === '') return [typed];
  const here = absolutePath(tidyPath(typed));
  return here !== typed && (existsSync(here) || /^(?:~|\.\.?)[\\/]/.test(typed)) ? [here, typed] : [typed];
}

function lines(history: FileHistory, ids: ShortIds): string[] {
  const { paths, edits, reads, changes, asked } = history;
  const verb = edits === 0 ? 'Read' : changeName(changes.length === 1 ? (changes[0] ?? null) : null);
  const counts = [edits > 0 && counted(edits, 'edit'), lineCounts(history), reads > 0 && counted(reads, 'read')];
  const others = paths.length > PATHS_SHOWN ? ` and ${paths.length - PATHS_SHOWN} more` : '';
  const files = safeLine(paths.slice(0, PATHS_SHOWN).join(', ')) + others;
  return [
    ...headingLines(history, ids),
    ...blockLines(`${verb} ${files} (${counts.filter(Boolean).join(', ')})`, { indent: '  ' }),
    ...asked.map((prompt) => fitted(`  ${style.dim('Asked:')} ${safeLine(prompt)}`)),
  ];
}
