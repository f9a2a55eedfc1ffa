import type { Command } from 'commander';
import { NOTHING_FOUND, runRecord } from '../../display/findings.js';
import { titleOf } from '../../display/session-label.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { WorkingCommand } from '../../query/commands/results.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { blockLines } from '../terminal/block.js';
import { style } from '../terminal/output.js';
import { fitted } from '../terminal/results/heading.js';
import { placeOf, type ShortIds } from '../terminal/results/place.js';
import { printResults } from '../terminal/results/print-results.js';

export function define(command: Command): void {
  command.argument('<words...>', 'words that the command holds; put flags after --');
  addResultOptions(command, 'how').action((words: string[], flags: ResultFlags) =>
    withArchive(command, async (archive) => {
      const result = await archive.how(words.join(' '), flags);
      const nothing = `${NOTHING_FOUND.how}.`;
      await printResults(command, archive, { rows: result.commands, json: result, nothing, lines });
    }),
  );
  addExamples(command, 'how gradlew test', 'how docker compose --project .', 'how -- git push --force');
}

function lines(found: WorkingCommand, ids: ShortIds): string[] {
  const { command, directory } = found;
  return [
    ...blockLines(command, { indent: '', keep: [8, 1], copyable: true, colour: () => style.bold }),
    fitted(`  ${runRecord(found)}${directory === null ? '' : `, last in ${safeLine(directory)}`}`),
    fitted(`  ${placeOf(found, ids)}  ${style.dim(titleOf(found))}`),
  ];
}
