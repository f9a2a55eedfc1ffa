import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { describeUnknownProject } from '../display/findings.js';
import type { Archive } from '../library/archive/archive.js';
import { openSoon } from '../library/archive/on-demand.js';
import { UNREAD_LOGS } from '../library/archive/staleness.js';
import { currentEnvironment } from '../library/settings/environment.js';
import { loadSettings, type Settings, type SettingsOptions } from '../library/settings/settings.js';
import { NotFoundError, UserError } from '../pipeline/errors.js';
import { parseFilter } from '../query/filter.js';
import { jobAlarm } from '../recall/install/schedule/alarm.js';
import { suggestion } from './invocation.js';
import { EXIT, warn } from './terminal/output.js';

export function settingsOf(command: Command): Promise<Settings> {
  return loadSettings(command.optsWithGlobals<SettingsOptions>());
}

/** For a command that reads the archive. A plain `run` would not make the one that `--demo` or `--db` names. */
export async function settingsToRead(command: Command): Promise<Settings> {
  const settings = await settingsOf(command);
  if (statSync(settings.db, { throwIfNoEntry: false })) return settings;
  const run = suggestion(command, 'run');
  const otherwise = settings.demo ? '' : ', or name another with --db';
  throw new UserError(`There is no archive at ${settings.db}. Run \`${run}\` first${otherwise}.`);
}

/** Lends the archive to a command that reads it, and says so if the nightly run seems to have stopped. */
export async function withArchive<Result>(
  command: Command,
  work: (archive: Archive) => Promise<Result>,
): Promise<Result> {
  // Wrong flags are told first, also where there is no archive.
  parseFilter(command.opts());
  const settings = await settingsToRead(command);
  const archive = await openSoon(settings);
  const warnOfUnreadLogs = async (): Promise<void> => {
    if (await archive.hasUnreadLogs(settings)) warn(`${UNREAD_LOGS} Run \`${suggestion(command, 'run')}\` to load it.`);
  };
  try {
    const stale = archive.staleness();
    if (stale) warn(`${stale} Run \`deja-etl run\` to bring it up to date.`);
    const alarm = jobAlarm(currentEnvironment());
    if (alarm) warn(alarm);
    const result = await work(archive);
    if (process.exitCode === EXIT.nothingFound) {
      await warnOfUnknownProjects(command, archive);
      await warnOfUnreadLogs();
    }
    return result;
  } catch (error) {
    if (error instanceof NotFoundError) await warnOfUnreadLogs();
    throw error;
  } finally {
    // Closing takes a twentieth of a search, and a process that ends first is spared it. A copy has to be removed.
    if (archive.holdsFile) setImmediate(archive.close);
    else await archive.close();
  }
}

/** A mistyped project would otherwise pass for a history that lacks the answer. */
export async function warnOfUnknownProjects(command: Command, archive: Archive): Promise<void> {
  const { project, json } = command.opts<{ project?: string[]; json?: boolean }>();
  if (project === undefined || json) return;
  for (const unknown of await archive.unknownProjects(project)) {
    warn(describeUnknownProject(unknown, '`deja-etl stats --by project` lists the projects.'));
  }
}
