import { UserError } from '../../pipeline/errors.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { requireSource } from '../../sources/registry.js';
import { type RootLists, rootNames } from './root-names.js';
import type { Settings } from './settings.js';

export interface RootOptions extends RootLists {
  /** Read only this source, or these. */
  readonly source?: string | readonly string[] | undefined;
  /** Read every source, also one that was forgotten or that the config file leaves out. */
  readonly allSources?: boolean | undefined;
}

/** What an archive remembers of the choice: a key of `Meta`, whose file would bring DuckDB into the package's types. */
export interface SourceMemory {
  readonly forgotten_sources?: string;
}

/** Why a source is not read. */
export type SkipReason = 'other-source' | 'forgotten' | 'config';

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
  if (listIn(memory.forgotten_sources).includes(source)) return 'forgotten';
  return settings.demo || (settings.sources?.includes(source) ?? true) ? undefined : 'config';
}

/** What a run with these options changes in the archive's memory. Empty if nothing. */
export function memoryChanges(memory: SourceMemory, options: RootOptions): SourceMemory {
  const forgotten = listIn(memory.forgotten_sources);
  const still = forgotten.filter((source) => !isAskedFor(source, options));
  return still.length < forgotten.length ? { forgotten_sources: still.join(' ') } : {};
}

/** Whether this call's own options name the source. The config file and the environment do not count. */
function isAskedFor(source: string, options: RootOptions): boolean {
  const only = namedSources(options);
  if (only.length > 0) return only.includes(source);
  return options.allSources === true || options[rootNames(source).key] !== undefined;
}

function namedSources({ source = [], allSources }: RootOptions): string[] {
  const names = [source].flat().map((name) => requireSource(name).name);
  if (allSources && names.length > 0) throw new UserError('Give --source or --all-sources, but not both.');
  return names;
}
