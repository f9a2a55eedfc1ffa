import type { Command } from 'commander';
import { searchNotes } from '../../display/findings.js';
import { UserError } from '../../pipeline/errors.js';
import { withArchive } from '../context.js';
import { addExamples, addResultOptions, type ResultFlags } from '../options.js';
import { EXIT, print, printJson, warn } from '../terminal/output.js';
import { searchLines } from '../terminal/results/search-hits.js';

export function define(command: Command): void {
  command.argument('<query...>', 'words or a whole question; also "a phrase", a OR b, NOT word, prefix*');
  addResultOptions(command, 'search').option('--no-meaning', 'rank by words alone, also after `install meaning`');
  command.action(async (words: string[], flags: ResultFlags & { meaning: boolean }) => {
    const query = words.join(' ');
    if (query.trim() === '') throw new UserError('The query is empty.');
    await withArchive(command, async (archive) => {
      const result = await archive.search(query, { ...flags, onWarning: warn });
      if (result.total_as_typed === 0) process.exitCode = EXIT.nothingFound;
      if (flags.json) return printJson(result);
      if (result.total > 0) await print(searchLines(result, await archive.shortIds(result.hits), command));
      for (const note of searchNotes(result)) warn(note);
      const mayHelp = flags.meaning && process.stdout.isTTY && result.hits.every(({ partial }) => partial);
      const advice = mayHelp && archive.meaningAdvice();
      if (advice) warn(advice);
    });
  });
  addExamples(
    command,
    'search that time the pool ran out under load',
    `search '"connection refused" kafka OR rabbit* NOT docker'`,
    'search maximumPoolSize --project shop --since 3m',
  );
}
