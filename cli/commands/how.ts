import type { Command } from 'commander';
import { grouped } from '../../library/display/format.js';
import { safeLine } from '../../pipeline/safe-text.js';
import { findCommands } from '../../query/commands/how.js';
import type { WorkingCommand } from '../../query/commands/results.js';
import { parseFilter } from '../../query/filter.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, jsonOption, limitOption, type ResultFlags } from '../options.js';
import { printSightings } from '../sightings.js';
import { blockLines } from '../terminal/block.js';
import { style } from '../terminal/output.js';
import { fitted, placeOf, type ShortIds, titleOf } from '../terminal/session-line.js';

export function define(command: Command): void {
  addFilterOptions(command.argument('<words...>', 'words that the command holds; put flags after --'), { kind: false })
    .addOption(limitOption(10))
    .addOption(jsonOption())
    .action(async (words: string[], flags: ResultFlags) => {
      const [query, filter] = [words.join(' '), parseFilter(flags)];
      await withArchive(command, async ({ db }) => {
        const commands = await findCommands(db, query, filter, flags.limit);
        const nothing = 'No command with these words has worked.';
        await printSightings(command, db, { rows: commands, json: flags.json && { query, commands }, nothing, lines });
      });
    });
  addExamples(command, 'how gradlew test', 'how docker compose --project .', 'how -- git push --force');
}

function lines(found: WorkingCommand, ids: ShortIds): string[] {
  const { command, directory, worked, confirmed, failed } = found;
  const record = [
    `worked ${grouped(worked)}×${worked > confirmed ? ` (${grouped(worked - confirmed)} without an exit code of its own)` : ''}`,
    failed > 0 && `failed ${grouped(failed)}×`,
    directory !== null && `last in ${safeLine(directory)}`,
  ];
  return [
    ...blockLines(command, { indent: '', keep: [8, 1], copyable: true, colour: () => style.bold }),
    fitted(`  ${record.filter(Boolean).join(', ')}`),
    fitted(`  ${placeOf(found, ids)}  ${style.dim(titleOf(found))}`),
  ];
}
