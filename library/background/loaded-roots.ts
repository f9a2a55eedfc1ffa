import { sep } from 'node:path';
import { groupBy } from '../../pipeline/lists.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { readUnits } from '../../sinks/duckdb/write/units.js';
import { rootNames } from '../settings/root-names.js';
import { type Root, realRoot, resolveRoots } from '../settings/roots.js';
import type { Settings } from '../settings/settings.js';
import type { RootOptions } from '../settings/source-choice.js';

/** What an archive remembers of its stores, and the sources that were taken out of it. */
export type Loaded = readonly [units: readonly UnitRecord[], forgotten: readonly string[]];

/** Nothing, where there is no archive. */
export async function readLoaded(archive: string): Promise<Loaded> {
  const published = await openPublished(archive);
  if (!published) return [[], []];
  const units = await readUnits(published.db).finally(published.close);
  return [units, listIn(published.meta.forgotten_sources)];
}

/** Options that keep a run to the roots that the archive has loaded from, and that are there. Null if there is none. */
export function loadedRoots(settings: Settings, ...loaded: Loaded): RootOptions | null {
  const roots = rootsBySource(settings, ...loaded).flatMap(({ usual, earlier, units }) => [
    ...usual.filter((root) => wasLoaded(root, units)),
    ...earlier,
  ]);
  if (roots.length === 0) return null;
  return { ...naming(roots), source: [...new Set(roots.map(({ source }) => source))] };
}

/** Options for a run that reads the usual roots, and the loaded ones too. */
export function usualAndLoadedRoots(settings: Settings, ...loaded: Loaded): RootOptions {
  const sources = rootsBySource(settings, ...loaded).filter(({ earlier }) => earlier.length > 0);
  return naming(sources.flatMap(({ usual, earlier }) => [...usual, ...earlier]));
}

function naming(roots: readonly Root[]): RootOptions {
  const bySource = [...groupBy(roots, ({ source }) => source)];
  return Object.fromEntries(bySource.map(([source, some]) => [rootNames(source).key, some.map(({ path }) => path)]));
}

/**
 * The roots that are there, of each source that a run reads. The `earlier` ones were named for an earlier run, as by a
 * flag. They give way to roots that the config file or a variable names.
 */
function rootsBySource(settings: Settings, ...[all, forgotten]: Loaded) {
  const bySource = groupBy(all, ({ source }) => source);
  return [...groupBy(resolveRoots(settings, {}, forgotten), ({ source }) => source)].map(([source, roots]) => {
    const units = bySource.get(source) ?? [];
    const usual = roots.filter(({ exists }) => exists);
    const others = recordedRoots(units).filter((path) => !usual.some((root) => realRoot(root) === path));
    const named =
      roots[0].origin === 'default' ? resolveRoots(settings, { source, [rootNames(source).key]: others }) : [];
    return { usual, earlier: named.filter(({ exists }) => exists), units };
  });
}

/** Each root that was read has a unit of its own, whose path below the root is empty. */
function recordedRoots(units: readonly UnitRecord[]): string[] {
  return units.flatMap(({ name, path }) => (name === '' ? path : []));
}

/** A folder inside a root may have been a root itself. That does not make all of the outer one loaded. */
function wasLoaded(root: Root, units: readonly UnitRecord[]): boolean {
  const [recorded, folder] = [recordedRoots(units), realRoot(root)];
  return recorded.length > 0 ? recorded.includes(folder) : units.some(({ path }) => path.startsWith(folder + sep));
}
