import { existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { realPath } from '../../pipeline/paths/real-path.js';
import { absolutePath, projectSelector } from '../../pipeline/paths/typed-paths.js';
import { SOURCE_NAMES } from '../../sources/registry.js';
import type { Config } from './config-file.js';
import { PLATFORM_FOLDERS, usualConfig } from './folders.js';
import { modelsFolder } from './models-folder.js';
import { type RootLists, rootNames } from './root-names.js';

export interface SettingsOptions {
  /** The archive. Without it: `DEJA_ETL_DB`, the config file, or `history.duckdb` in the platform's data folder. */
  readonly db?: string | undefined;
  /** The config file. Without it: `config.jsonc` in the platform's config folder, if that exists. */
  readonly config?: string | undefined;
  /** Use the bundled demo history, and an archive of its own. */
  readonly demo?: boolean | undefined;
}

/** Options, environment, config file and defaults, resolved. Paths are absolute. */
export interface Settings extends RootLists {
  /** With links resolved, so that publishing replaces the archive and not a link to it. */
  readonly db: string;
  readonly demo: boolean;
  /** Where `install meaning` puts the model. */
  readonly modelsDir: string;
  readonly configPath: string;
  readonly hasConfig: boolean;
  readonly name: string | undefined;
  /** The sources to read, if the config file lists them. */
  readonly sources: readonly string[] | undefined;
  readonly exclude: readonly string[];
  readonly noRecall: readonly string[];
  readonly redact: readonly string[];
  /** Folders that were moved or renamed, and where each is now. */
  readonly projectAliases: ReadonlyMap<string, string>;
}

/** `ignoreConfig` lets `doctor` go on past a broken file. */
export async function loadSettings(options: SettingsOptions = {}, { ignoreConfig = false } = {}): Promise<Settings> {
  if (options.db === '') throw new UserError('The path of the archive is empty.');
  const configPath = absolutePath(options.config ?? usualConfig());
  const hasConfig = options.config !== undefined || isInItsFolder(configPath);
  const config: Config = hasConfig && !ignoreConfig ? (await import('./config-file.js')).readConfig(configPath) : {};
  // A scheduler runs in some other folder, so paths in the file count from the file.
  const base = dirname(configPath);
  const paths = (list?: readonly string[]): string[] | undefined => list?.map((path) => absolutePath(path, base));
  const projects = (list: readonly string[] = []): string[] => list.map((project) => projectSelector(project, base));
  // A folder of another system stays as it is.
  const folder = (path: string): string => (isAbsolute(path) ? path : absolutePath(path, base));
  const rootKeys = SOURCE_NAMES.map((source) => rootNames(source).key);

  const demo = options.demo ?? false;
  const named = options.db ?? (process.env.DEJA_ETL_DB || undefined);
  const usual = named
    ? absolutePath(named)
    : absolutePath(config.db ?? join(PLATFORM_FOLDERS.data, 'history.duckdb'), base);
  const db = realPath(demo && options.db === undefined ? join(dirname(usual), 'demo.duckdb') : usual);
  return {
    db,
    demo,
    modelsDir: modelsFolder(db, config.modelsDir && absolutePath(config.modelsDir, base)),
    configPath,
    hasConfig,
    name: demo ? undefined : config.name,
    ...Object.fromEntries(rootKeys.map((key) => [key, paths(config[key])])),
    sources: config.sources,
    exclude: projects(config.exclude),
    noRecall: projects(config.noRecall),
    redact: config.redact ?? [],
    projectAliases: new Map(
      Object.entries(config.projectAliases ?? {}).map(([old, now]) => [folder(old), folder(now)]),
    ),
  };
}

/** A broken link counts: to run without the file would archive the projects that it excludes. */
function isInItsFolder(path: string): boolean {
  return existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
