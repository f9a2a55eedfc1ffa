import { UserError } from '../../pipeline/errors.js';
import { requireSource } from '../../sources/registry.js';
import { type RootLists, rootNames } from './root-names.js';
import type { Settings } from './settings.js';

export interface RootOptions extends RootLists {
  /** Read only this source, or these. */
  readonly source?: string | readonly string[] | undefined;
  /** Read every source, also one that was forgotten or that the config file leaves out. */
  readonly allSources?: boolean | undefined;
}

/** Why a source is not read. */
export type SkipReason = 'other-source' | 'forgotten' | 'config';

/** Undefined for a source that this call reads. The first rule that applies decides. */
export function whySkipped(
  source: string,
  settings: Settings,
  options: RootOptions,
  forgotten: readonly string[],
): SkipReason | undefined {
  const only = namedSources(options);
  if (only.length > 0 && !only.includes(source)) return 'other-source';
  if (isAskedFor(source, options)) return undefined;
  if (forgotten.includes(source)) return 'forgotten';
  return settings.demo || (settings.sources?.includes(source) ?? true) ? undefined : 'config';
}

/** Whether this call's own options name the source. The config file and the environment do not count. */
export function isAskedFor(source: string, options: RootOptions): boolean {
  const only = namedSources(options);
  if (only.length > 0) return only.includes(source);
  return options.allSources === true || options[rootNames(source).key] !== undefined;
}

function namedSources({ source = [], allSources }: RootOptions): string[] {
  const names = [source].flat().map((name) => requireSource(name).name);
  if (allSources && names.length > 0) throw new UserError('Give --source or --all-sources, but not both.');
  return names;
}
