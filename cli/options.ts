import { type Command, InvalidArgumentError, Option } from 'commander';
import { BAD_LIMIT, DEFAULT_LIMITS } from '../library/archive/options.js';
import { rootNames } from '../library/settings/root-names.js';
import type { RootOptions } from '../library/settings/source-choice.js';
import { ENTRY_KINDS } from '../pipeline/kinds.js';
import type { FilterOptions } from '../query/filter-options.js';
import { SOURCE_NAMES, SOURCES } from '../sources/registry.js';

/** Gathers the values of a flag that may repeat. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function sourcesOption(): Option {
  return new Option('--source <name>', `only this source; may repeat: ${SOURCE_NAMES.join(', ')}`).argParser(repeated);
}

export function projectOption(): Option {
  return new Option('--project <name|folder>', 'only this project; may repeat').argParser(repeated);
}

export function limitOption(usual: number): Option {
  return new Option('--limit <n>', 'at most this many results').default(usual).argParser((text) => {
    if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError(BAD_LIMIT);
    return Number(text);
  });
}

/** The flags of a command that finds things: the filters, `--limit` and `--json`. */
export interface ResultFlags extends FilterOptions {
  readonly limit: number;
  readonly json?: boolean;
}

/** The flags of `FilterOptions`. */
export function addFilterOptions(command: Command, { kind = true } = {}): Command {
  command
    .addOption(projectOption())
    .addOption(sourcesOption())
    .option('--branch <name>', 'only work on this git branch; may repeat', repeated);
  if (kind)
    command.option('--kind <kind>', `only entries of this kind; may repeat: ${ENTRY_KINDS.join(', ')}`, repeated);
  return command
    .option('--since <when>', 'from this day (2026-09-15, friday), month (2026-09) or age (30min, 12h, 7d, 2w, 6m, 1y)')
    .option('--until <when>', 'up to and including this day, month or age');
}

/** The flags of `ResultFlags`, with the default limit of a call. */
export function addResultOptions(command: Command, call: keyof typeof DEFAULT_LIMITS): Command {
  return addFilterOptions(command, { kind: !['how', 'lessons', 'recalled'].includes(call) })
    .addOption(limitOption(DEFAULT_LIMITS[call]))
    .addOption(jsonOption());
}

export const EXAMPLE_ROOT_FLAG = rootNames(SOURCE_NAMES[0] ?? '').flag;

export function addRootOptions(command: Command): Command {
  for (const { name, rootIs } of SOURCES)
    command.option(`${rootNames(name).flag} <folder>`, `${rootIs}; may repeat`, repeated);
  return command
    .addOption(sourcesOption())
    .addOption(
      new Option(
        '--all-sources',
        'read every source, also one that was forgotten or that the config file leaves out',
      ).conflicts('source'),
    );
}

/** A command's flags, the global ones included, with its roots under the names that the library has for them. */
export function flagsWithRoots<Flags>(command: Command): Flags & RootOptions {
  const flags = command.optsWithGlobals();
  const roots = SOURCE_NAMES.map((name) => [rootNames(name).key, flags[`${name}Root`]]);
  return { ...flags, ...Object.fromEntries(roots) };
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    'after',
    ['', 'Examples:', ...examples.map((example) => `  deja-etl ${example}`)].join('\n'),
  );
}
