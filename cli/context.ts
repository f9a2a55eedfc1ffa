import { type Command, Option } from 'commander';
import { loadSettings, type Settings, type SettingsOptions } from '../library/settings.js';
import { stalenessOf } from '../library/staleness.js';
import { UserError } from '../pipeline/errors.js';
import { absolutePath } from '../query/typed-paths.js';
import type { Database } from '../sinks/duckdb/engine.js';
import type { Published, ReadOptions } from '../sinks/duckdb/published.js';
import { openReader } from '../sinks/duckdb/reader.js';
import { warn } from './terminal/output.js';

export function settingsOf(command: Command): Promise<Settings> {
  return loadSettings(command.optsWithGlobals<SettingsOptions>());
}

/** Lends the archive to a command that reads it, and says so if the nightly run seems to have stopped. */
export async function withArchive<Result>(
  command: Command,
  work: (archive: Published, settings: Settings) => Promise<Result>,
  options?: ReadOptions,
): Promise<Result> {
  const settings = await settingsOf(command);
  const archive = await openReader(settings.db, options);
  try {
    const stale = stalenessOf(archive);
    if (stale) warn(`${stale} Run \`deja-etl run\` to bring it up to date.`);
    return await work(archive, settings);
  } finally {
    archive.close();
  }
}

export function parquetOption(): Option {
  return new Option('--parquet <folder>', 'read the exports in this folder, and not the archive');
}

/** Lends the public views: the archive's, or under `--parquet` those of a folder, which add the column `archive`. */
export async function withViews<Result>(command: Command, work: (db: Database) => Promise<Result>): Promise<Result> {
  const { parquet } = command.opts<{ parquet?: string }>();
  if (parquet === undefined) return withArchive(command, ({ db }) => work(db));
  if (parquet === '') throw new UserError('The path of the export is empty.');
  const { withExport } = await import('../sinks/parquet/reader.js');
  return withExport(absolutePath(parquet), work);
}
