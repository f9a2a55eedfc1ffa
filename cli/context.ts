import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { openReader } from '../library/archive/reader.js';
import { stalenessOf } from '../library/archive/staleness.js';
import { loadSettings, type Settings, type SettingsOptions } from '../library/settings/settings.js';
import { UserError } from '../pipeline/errors.js';
import { absolutePath } from '../pipeline/typed-paths.js';
import type { Database } from '../sinks/duckdb/engine.js';
import type { Published } from '../sinks/duckdb/publish/published.js';
import { EXIT } from './exit.js';
import { warn } from './terminal/output.js';

export function settingsOf(command: Command): Promise<Settings> {
  return loadSettings(command.optsWithGlobals<SettingsOptions>());
}

/** For a command that reads the archive. A plain `run` would not make the one that `--demo` or `--db` names. */
export async function settingsToRead(command: Command): Promise<Settings> {
  const settings = await settingsOf(command);
  if (statSync(settings.db, { throwIfNoEntry: false })) return settings;
  const run = (await import('./invocation.js')).suggestion(command, 'run');
  const otherwise = settings.demo ? '' : ', or name another with --db';
  throw new UserError(`There is no archive at ${settings.db}. Run \`${run}\` first${otherwise}.`);
}

/** Lends the archive to a command that reads it, and says so if the nightly run seems to have stopped. */
export async function withArchive<Result>(
  command: Command,
  work: (archive: Published, settings: Settings) => Promise<Result>,
): Promise<Result> {
  const settings = await settingsToRead(command);
  const archive = await openReader(settings.db);
  try {
    const stale = stalenessOf(archive);
    if (stale) warn(`${stale} Run \`deja-etl run\` to bring it up to date.`);
    const result = await work(archive, settings);
    if (process.exitCode === EXIT.nothingFound) await warnOfUnknownProjects(command, archive.db);
    return result;
  } finally {
    archive.close();
  }
}

/** A mistyped project would otherwise pass for a history that lacks the answer. */
export async function warnOfUnknownProjects(command: Command, db: Database): Promise<void> {
  const { project, json } = command.opts<{ project?: string[]; json?: boolean }>();
  if (project === undefined || json) return;
  const { unknownProjects } = await import('../query/sessions/unknown-projects.js');
  for (const { selector, near } of await unknownProjects(db, project)) {
    const advice = near === undefined ? '`deja-etl stats --by project` lists the projects.' : `Did you mean "${near}"?`;
    warn(`No session belongs to the project "${selector}". ${advice}`);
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
