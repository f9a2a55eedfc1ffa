import { sep } from 'node:path';
import { groupBy } from '../../pipeline/lists.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import { rootNames } from '../settings/root-names.js';
import { realRoot, resolveRoots } from '../settings/roots.js';
import type { Settings } from '../settings/settings.js';
import type { RootOptions } from '../settings/source-choice.js';

/** Options that keep a run to those of its usual roots that the archive has loaded from. Null if there is none. */
export function loadedRoots(
  settings: Settings,
  units: readonly UnitRecord[],
  forgotten: readonly string[],
): RootOptions | null {
  const loaded = resolveRoots(settings, {}, forgotten).filter((root) => {
    const folder = realRoot(root) + sep;
    return root.exists && units.some(({ source, path }) => source === root.source && (path + sep).startsWith(folder));
  });
  if (loaded.length === 0) return null;
  const bySource = [...groupBy(loaded, ({ source }) => source)];
  const lists = bySource.map(([source, roots]) => [rootNames(source).key, roots.map(({ path }) => path)]);
  return { ...Object.fromEntries(lists), source: bySource.map(([source]) => source) };
}
