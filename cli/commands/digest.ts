import { type Command, Option } from 'commander';
import { costNotes } from '../../display/cost.js';
import {
  type DigestStyle,
  digestMarkdown,
  digestTitle,
  groupHeading,
  groupSections,
  groupTotals,
  noWork,
} from '../../display/digest.js';
import { localDay } from '../../display/format.js';
import { homeHider } from '../../display/hidden-home.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { DigestResult } from '../../query/digest/results.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { withArchive } from '../context.js';
import { addExamples, addFilterOptions, jsonOption } from '../options.js';
import { hangingLines, spacedLines } from '../terminal/block.js';
import { EXIT, print, printJson, style, warn } from '../terminal/output.js';
import type { ShortIds } from '../terminal/results/place.js';

interface Flags extends FilterOptions {
  readonly format: 'text' | 'markdown' | 'json';
}

export function define(command: Command): void {
  addFilterOptions(command, { kind: false })
    .addOption(
      new Option('--format <format>', 'markdown is fit to paste').choices(['text', 'markdown', 'json']).default('text'),
    )
    .addOption(jsonOption().implies({ format: 'json' }))
    .addHelpText('after', '\nWithout --since, --until or --branch, it starts at the last working day.')
    .action((flags: Flags) =>
      withArchive(command, async (archive) => {
        const digest = await archive.digest(flags);
        const { groups, last_active_at } = digest;
        if (groups.length === 0) process.exitCode = EXIT.nothingFound;
        if (flags.format === 'json') return printJson(digest);
        const advice = last_active_at ? ` Try --since ${localDay(last_active_at)}.` : '';
        if (groups.length === 0) return warn(noWork(digest) + advice);
        if (flags.format === 'markdown') return print(digestMarkdown(homeHider(null)(digest)));
        await print(digestLines(digest, await archive.shortIds(groups.flatMap(({ sessions }) => sessions))));
      }),
    );
  addExamples(
    command,
    'digest',
    'digest --project . --since monday',
    'digest --project . --branch fix/tax --format markdown',
  );
}

function digestLines(digest: DigestResult, ids: ShortIds): string[] {
  const terminal: DigestStyle = {
    prose: (text) => text,
    code: (text) => text,
    place: ({ session_id, seq }) =>
      ` ${style.cyan(safeLine(ids.get(session_id) ?? session_id))}${seq === undefined ? '' : style.dim(` #${seq}`)}`,
  };
  const groups = digest.groups.map((group) => [
    ...hangingLines(`${style.bold(groupHeading(group, terminal))}  ${groupTotals(group)}`, '  '),
    ...groupSections(group, terminal).flatMap(({ name, items }) => [
      `  ${style.dim(name)}`,
      ...items.flatMap((item) => hangingLines(`    ${item}`, '  ')),
    ]),
  ]);
  const title = (digest.from ?? digest.to) ? [digestTitle(digest)] : [];
  return spacedLines([title, ...groups, costNotes(digest.groups, digest).map(style.dim)]);
}
