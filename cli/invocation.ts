import type { Command } from 'commander';
import { quote } from 'shlex';
import type { SettingsOptions } from '../library/settings/settings.js';

/** A command line to suggest, which reaches the same archive as this one did. `rest` is already quoted. */
export function suggestion(command: Command, rest: string): string {
  const { db, config, demo } = command.optsWithGlobals<SettingsOptions>();
  const program = process.env.npm_command === 'exec' ? 'npx deja-etl' : 'deja-etl';
  const flags = [db && `--db ${quote(db)}`, config && `--config ${quote(config)}`, demo && '--demo'];
  return [program, rest, ...flags].filter(Boolean).join(' ');
}
