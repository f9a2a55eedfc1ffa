import type { Command } from 'commander';
import { NOTHING_FOUND } from '../../display/findings.js';
import { describeBlamed, lineIgnored, requestWords } from '../../display/why.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { FileHistory } from '../../query/sessions/results.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { blockLines } from '../terminal/block.js';
import { style, warn } from '../terminal/output.js';
import { fitted, headingLines } from '../terminal/results/heading.js';
import type { ShortIds } from '../terminal/results/place.js';
import { printResults } from '../terminal/results/print-results.js';

const PATHS_SHOWN = 5;

export function define(command: Command): void {
  command.argument(
    '<path>',
    'a file or a folder: its path from here, its full path, or any end of it; FILE:42 for a line',
  );
  addResultOptions(command, 'blame').action((path: string, flags: ResultFlags) =>
    withArchive(command, async (archive) => {
      const result = await archive.blame(path, flags);
      if (result.line_ignored && !flags.json) warn(safeLine(lineIgnored(result.line_ignored)));
      const nothing = `${NOTHING_FOUND.blame(path)}.`;
      await printResults(command, archive, { rows: result.sessions, json: result, nothing, lines });
    }),
  );
  addExamples(command, 'blame db/Pool.kt', 'blame db/Pool.kt:6', 'blame src/cart --kind edit --since 3m');
}

function lines(history: FileHistory, ids: ShortIds): string[] {
  const { paths } = history;
  const others = paths.length > PATHS_SHOWN ? ` and ${paths.length - PATHS_SHOWN} more` : '';
  const files = safeLine(paths.slice(0, PATHS_SHOWN).join(', ')) + others;
  return [
    ...headingLines(history, ids),
    ...blockLines(describeBlamed(history, files), { indent: '  ' }),
    ...requestWords(history).map(([label, text]) => fitted(`  ${style.dim(`${label}:`)} ${safeLine(text)}`)),
  ];
}
