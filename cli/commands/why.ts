import type { Command } from 'commander';
import { nothingWrote } from '../../display/why.js';
import { DEFAULT_LIMITS } from '../../library/archive/options.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, jsonOption, limitOption, type ResultFlags } from '../options.js';
import { printAnswer } from '../terminal/results/print-results.js';
import { whyLines } from '../terminal/results/why-lines.js';

export function define(command: Command): void {
  command
    .argument('<target>', 'a commit, a range such as main..HEAD, or lines: FILE:42 or FILE:40-60')
    .option('--repo <folder>', 'the repository (default: the one that you are in)');
  addFilterOptions(command, { kind: false })
    .addOption(limitOption(DEFAULT_LIMITS.why))
    .addOption(jsonOption())
    .action((target: string, flags: ResultFlags & { repo?: string }) =>
      withArchive(command, async (archive) => {
        const result = await archive.why(target, flags);
        await printAnswer(command, archive, {
          places: result.sessions.map((session) => ({ ...session, seq: session.turns[0]?.seq })),
          json: result,
          nothing: safeLine(nothingWrote(result)),
          text: (ids) => whyLines(result, ids),
        });
      }),
    );
  addExamples(command, 'why HEAD', 'why main..HEAD', 'why src/cart/total.ts:40-60');
}
