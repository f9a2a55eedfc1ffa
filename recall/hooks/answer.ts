import type { RunRequest } from '../../library/background/request.js';
import type { SettingsOptions } from '../../library/settings/settings.js';
import { readCommandLine } from '../../pipeline/commands/command-line.js';
import type { EndedCommand, HookEvent } from '../../sources/hook-events.js';
import type { Listener, Lookup } from './lookups.js';
import type { Occasion } from './occasion.js';

// Most calls have nothing to tell, so the settings, the readers, DuckDB and the redaction rules wait until a note is due.

export interface HookOptions extends SettingsOptions {
  /** The folder of what sessions were told. */
  readonly stamps: string;
}

/** Without a pipe, a list other than `&&`, a substitution or a background job, a line's exit code can be believed. */
const MAY_HIDE_FAILURE = /[|;\n`(]|(?<![&>])&(?![&>])/;

export function onlyLooks(line: string): boolean {
  return readCommandLine(line).actions.length === 0;
}

/** Whether a line that exits with 0 leaves nothing to mend, whatever it prints. */
export function isBelieved(line: string): boolean {
  return !MAY_HIDE_FAILURE.test(line) || onlyLooks(line);
}

/** The judge is loaded only where the exit code leaves a doubt that the output could settle. */
export async function hasFailed(command: EndedCommand): Promise<boolean> {
  const { exitCode, status, text, output } = command;
  if (exitCode === 0 && status !== 'failed' && (!output?.trim() || isBelieved(text ?? ''))) return false;
  return (await import('./failure.js')).seemsFailed(command);
}

/** Most events are of a command that only looks or that passed, and end before the look-ups are loaded. */
export async function choose(event: HookEvent, listener: Listener, cwd: string): Promise<Lookup[]> {
  if (event.type === 'ran' && !(await hasFailed(event.command))) return [];
  if (event.type === 'command' && onlyLooks(event.command)) return [];
  return (await import('./choice.js')).lookupsFor(event, listener, cwd);
}

export const loadLookups = () => import('./lookups.js');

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
