import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { NOTHING_FOUND } from '../../display/findings.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { fixLines } from '../terminal/results/fix-lines.js';
import { printResults } from '../terminal/results/print-results.js';

const NOTHING = `${NOTHING_FOUND.fix}. \`deja-etl search\` also finds errors that were never fixed.`;

export function define(command: Command): void {
  command.argument('[error...]', 'a line of the error, or all of it; without it, stdin is read');
  addResultOptions(command, 'fix').action(async (words: string[], flags: ResultFlags) => {
    const given = words.join(' ');
    const error = given === '-' || (words.length === 0 && !process.stdin.isTTY) ? await text(process.stdin) : given;
    await withArchive(command, async (archive) => {
      const result = await archive.fix(error, flags);
      await printResults(command, archive, { rows: result.fixes, json: result, nothing: NOTHING, lines: fixLines });
    });
  });
  addExamples(command, `fix "ModuleNotFoundError: No module named 'forecast'"`, 'fix --project . < build.log');
}
