import { UserError } from '../../pipeline/errors.js';
import { FIRST_SOURCES } from '../../sinks/duckdb/schema/migrations.js';
import { requireSource, SOURCE_NAMES } from '../../sources/registry.js';
import { type RootLists, rootNames } from './root-names.js';
import type { Settings } from './settings.js';

export interface RootOptions extends RootLists {
  /** Read only this source, or these. */
  readonly source?: string | readonly string[] | undefined;
  /** Read every source. An archive that kept to some of them reads all from now on. */
  readonly allSources?: boolean | undefined;
}

/** What an archive remembers of the choice: two keys of `Meta`, whose file would bring DuckDB into the package's types. */
export interface SourceMemory {
  readonly sources?: string;
  readonly forgotten_sources?: string;
}

/** Why a source is not read. */
export type SkipReason = 'other-source' | 'forgotten' | 'config' | 'named-roots' | 'older-archive';

/** Undefined for a source that this call reads. The first rule that applies decides. */
export function whySkipped(
  source: string,
  settings: Settings,
  options: RootOptions,
  memory: SourceMemory,
): SkipReason | undefined {
  const only = namedSources(options);
  if (only.length > 0 && !only.includes(source)) return 'other-source';
  if (isAskedFor(source, options)) return undefined;
  if (namesIn(memory.forgotten_sources).includes(source)) return 'forgotten';
  if (settings.demo) return undefined;
  if (settings.sources) return settings.sources.includes(source) ? undefined : 'config';
  if (FIRST_SOURCES.includes(source) || hasNamedRoot(source, options) || settings[rootNames(source).key])
    return undefined;
  // A script that names its roots was written to read those, and must not start to read the rest of the machine.
  if (SOURCE_NAMES.some((other) => hasNamedRoot(other, options))) return 'named-roots';
  return memory.sources && !namesIn(memory.sources).includes(source) ? 'older-archive' : undefined;
}

/** What a run with these options changes in the archive's memory. Empty if nothing. */
export function memoryChanges(memory: SourceMemory, options: RootOptions): SourceMemory {
  const forgotten = namesIn(memory.forgotten_sources);
  const still = forgotten.filter((source) => !isAskedFor(source, options));
  return {
    ...(options.allSources && memory.sources ? { sources: '' } : {}),
    ...(still.length < forgotten.length ? { forgotten_sources: still.join(' ') } : {}),
  };
}

/** The names in one of the archive's lists. */
export function namesIn(list = ''): string[] {
  return list.split(' ').filter(Boolean);
}

/** Whether this call's own options name the source. The config file and the environment do not count. */
function isAskedFor(source: string, options: RootOptions): boolean {
  const only = namedSources(options);
  if (only.length > 0) return only.includes(source);
  return options.allSources === true || options[rootNames(source).key] !== undefined;
}

function hasNamedRoot(source: string, options: RootOptions): boolean {
  const { key, variable } = rootNames(source);
  return options[key] !== undefined || Boolean(process.env[variable]);
}

function namedSources({ source = [], allSources }: RootOptions): string[] {
  const names = [source].flat().map((name) => requireSource(name).name);
  if (allSources && names.length > 0) throw new UserError('Give --source or --all-sources, but not both.');
  return names;
}
