import type { RunRequest } from '../../library/background/request.js';
import type { SettingsOptions } from '../../library/settings/settings.js';
import { readCommandLine } from '../../pipeline/commands/command-line.js';
import type { HookEvent } from '../../sources/hook-events.js';
import type { Listener, Lookup } from './lookups.js';
import type { Occasion } from './occasion.js';

// Most calls have nothing to tell, so the settings, the readers, DuckDB and the redaction rules wait until a note is due.

export interface HookOptions extends SettingsOptions {
  /** The folder of what sessions were told. */
  readonly stamps: string;
}

/** Without a pipe, a list other than `&&`, a substitution or a background job, a line's exit code can be believed. */
const MAY_HIDE_FAILURE = /[|;\n`(]|(?<![&>])&(?![&>])/;

/** Most events are of a command that only looks or that passed, and end before the look-ups are loaded. */
export async function choose(event: HookEvent, listener: Listener, cwd: string): Promise<Lookup[]> {
  if (event.type === 'ran') {
    const { exitCode, text } = event.command;
    if (exitCode === 0 && !MAY_HIDE_FAILURE.test(text ?? '')) return [];
    if (!(await import('./failure.js')).seemsFailed(event.command)) return [];
  }
  if (event.type === 'command' && readCommandLine(event.command).actions.length === 0) return [];
  return (await import('./choice.js')).lookupsFor(event, listener, cwd);
}

/** What a hook tells, which is mostly nothing. It is remembered as told when this returns. */
export async function tell(occasion: Occasion, options: HookOptions, signal: AbortSignal): Promise<string> {
  if (occasion.lookups.length === 0 && !occasion.compaction) return '';
  return (await import('./telling.js')).tellNotes(occasion, options, signal);
}

/** Has the archive brought up to date in the background. */
export async function askForRun({ db, config, demo }: HookOptions, after?: RunRequest['after']): Promise<void> {
  if (!demo) (await import('../../library/background/request.js')).requestRun({ db, config, ...(after && { after }) });
}

/** The folders that the config file gives a source. */
export async function configuredRoots(source: string, options: HookOptions): Promise<readonly string[]> {
  return (await import('./telling.js')).rootsInConfig(source, options);
}
