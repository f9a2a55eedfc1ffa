import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import type { Discovery } from '../../pipeline/plan.js';
import type { Found } from '../../pipeline/ports.js';
import { discoverEach } from '../../sources/io/discovery.js';
import { SOURCES } from '../../sources/registry.js';
import type { Source } from '../../sources/source.js';
import { currentEnvironment } from './environment.js';
import { rootNames } from './root-names.js';
import type { Settings } from './settings.js';
import { type RootOptions, type SkipReason, whySkipped } from './source-choice.js';

/** A place to look for history. */
export interface Root {
  readonly source: string;
  readonly path: string;
  /** Who named it. */
  readonly origin: 'flag' | 'environment' | 'config' | 'default' | 'demo';
  /** Whether it is a folder. */
  readonly exists: boolean;
}

/** A root of a source that is not read, though no `--source` left it out. */
export interface UnreadRoot extends Root {
  readonly reason: Exclude<SkipReason, 'other-source'>;
}

/** The roots of the sources that this call reads. `forgotten` are the sources that were taken out of the archive. */
export function resolveRoots(settings: Settings, options: RootOptions, forgotten: readonly string[] = []): Root[] {
  const chosen = SOURCES.filter(({ name }) => whySkipped(name, settings, options, forgotten) === undefined);
  return chosen.flatMap((source) => rootsOf(source, settings, options));
}

/** Those that exist. It lists none of them, so every run can afford it. */
export function unreadRoots(settings: Settings, options: RootOptions, forgotten: readonly string[]): UnreadRoot[] {
  return SOURCES.flatMap((source) => {
    const reason = whySkipped(source.name, settings, options, forgotten);
    if (reason === undefined || reason === 'other-source') return [];
    return rootsOf(source, settings, options).flatMap((root) => (root.exists ? { ...root, reason } : []));
  });
}

function rootsOf(source: Source, settings: Settings, options: RootOptions): Root[] {
  const [origin, paths] = pathsOf(source, settings, options);
  if (paths.includes('')) throw new UserError(`The path of a ${source.name} root is empty.`);
  const distinct = new Set(paths.map((path) => absolutePath(path)));
  const roots = [...distinct].map((path) => ({ source: source.name, path, origin, exists: isFolder(path) }));
  // The demo has history of only some sources.
  return origin === 'demo' ? roots.filter(({ exists }) => exists) : roots;
}

/** A root that was named for this very command must be there. One in the config file may be on a disk that is away. */
export function requireNamedRoots(roots: readonly Root[]): void {
  const missing = roots.find(({ exists, origin }) => !exists && (origin === 'flag' || origin === 'environment'));
  if (missing)
    throw new UserError(`${rootNamer(missing)} names ${missing.path}, which does not exist or is not a folder.`);
}

/** The flag, variable or file that named a root, to start a sentence. */
export function rootNamer(root: Root): string {
  const { flag, variable } = rootNames(root.source);
  if (root.origin === 'flag') return flag;
  return root.origin === 'environment' ? variable : 'The config file';
}

/** Lists the units under the roots that exist. */
export function discover(roots: readonly Root[]): Promise<Discovery[]> {
  return Promise.all(
    SOURCES.map(async (source) => {
      const paths = roots.filter((root) => root.exists && root.source === source.name).map(realRoot);
      const found = await discoverEach([...new Set(paths)], (some) => source.discover(some, currentEnvironment()));
      return { source, found };
    }),
  );
}

export function unitsUnder(root: Root, discoveries: readonly Discovery[]): Found[] {
  const folder = realRoot(root);
  const ofSource = discoveries.find(({ source }) => source.name === root.source)?.found ?? [];
  return ofSource.filter((unit) => unit.root === folder);
}

/** A store has the same units through any link to it. One that we may not look at keeps its path. */
export function realRoot({ path }: Root): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function pathsOf(source: Source, settings: Settings, options: RootOptions): [Root['origin'], readonly string[]] {
  const { key, variable } = rootNames(source.name);
  const given = options[key];
  if (settings.demo) {
    if (given) throw new UserError('The demo has its own history, and takes no roots.');
    const manifest = createRequire(import.meta.url).resolve('deja-etl/package.json');
    return ['demo', [join(dirname(manifest), 'fixtures', 'demo', source.name)]];
  }
  if (given) return ['flag', given];
  const named = process.env[variable];
  if (named) return ['environment', [named]];
  const configured = settings[key];
  return configured ? ['config', configured] : ['default', source.defaultRoots(currentEnvironment())];
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    if (!systemCode(error)) throw new UserError(`${path} cannot be a root: ${messageOf(error)}`);
    // One that we may not look at is there all the same. Reading it reports the cause.
    return systemCode(error) === 'EACCES';
  }
}
