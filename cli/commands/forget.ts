import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { counted, localDay } from '../../display/format.js';
import { forget, forgetSource } from '../../library/write/forget.js';
import { UserError } from '../../pipeline/errors.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { Forgettable } from '../../query/sessions/forgettable.js';
import { settingsOf, withArchive } from '../context.js';
import { interruptible, tellOfWait } from '../interrupt.js';
import { suggestion } from '../invocation.js';
import { addExamples, jsonOption, repeated } from '../options.js';
import { print, printJson, warn } from '../terminal/output.js';

interface Flags {
  readonly project?: string[];
  readonly source?: string;
  readonly yes?: boolean;
  readonly json?: boolean;
}

const STILL_ELSEWHERE = [
  'No later run or import brings them back. The source files still hold them, and so do backups of the archive.',
  'They leave a Parquet folder with its next export.',
  'Only "exclude" in the config file keeps the future sessions of a project out.',
];

export function define(command: Command): void {
  command
    .argument('[ids...]', 'session ids, or a unique start or end of each')
    .option('--project <name|folder>', 'every session of this project; may repeat', repeated)
    .option('--source <name>', 'every session of this source, which is then not read until a run asks for it')
    .option('--yes', 'do not ask first')
    .addOption(jsonOption())
    .action(async (ids: string[], { project = [], source, yes, json }: Flags) => {
      const ways = [ids.length > 0, project.length > 0, source !== undefined].filter(Boolean).length;
      if (ways === 0) {
        throw new UserError('Say what to forget: session ids, which `deja-etl list` shows, --project or --source.');
      }
      if (ways > 1) throw new UserError('Give session ids or --project, but not both. --source goes with neither.');
      const sessions = await withArchive(command, (archive) =>
        source === undefined ? archive.forgettable(ids, project) : archive.sessionsOfSource(source),
      );
      const count = counted(sessions.length, 'session');
      if (!yes) await confirm(sessions, `Erase ${count} for good? [y/N] `);

      const settings = await settingsOf(command);
      const sessionIds = sessions.map((session) => session.session_id);
      const { run_id } = await interruptible((signal) =>
        source === undefined
          ? forget(settings, sessionIds, { signal, onWait: tellOfWait })
          : forgetSource(settings, source, { signal, onWait: tellOfWait }),
      );
      if (json) return printJson({ archive: settings.db, run_id, forgotten: sessionIds });
      const notes = source === undefined ? STILL_ELSEWHERE : notesOnSource(source, command);
      await print([...(yes ? sessions.map(describe) : []), `Forgot ${count}.`, ...notes]);
    });
  addExamples(command, 'forget 140237-p7qx', 'forget --project ~/src/client-work');
}

function notesOnSource(source: string, command: Command): string[] {
  return [
    'Runs and imports now leave this source out. Its store is untouched, and backups of the archive still hold it.',
    'The sessions leave a Parquet folder with its next export.',
    `To read what the store holds again, run: ${suggestion(command, `run --source ${source}`)}`,
  ];
}

function describe({ session_id, updated_at, project, title }: Forgettable): string {
  return [session_id, localDay(updated_at), project, title?.slice(0, 60)]
    .flatMap((cell) => (cell ? safeLine(cell) : []))
    .join('  ');
}

async function confirm(sessions: readonly Forgettable[], question: string): Promise<void> {
  warn(sessions.map(describe).join('\n'));
  if (!process.stdin.isTTY) throw new UserError('Nothing was erased: there is no terminal to ask on. Add --yes.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.question(question, resolve);
    terminal.on('close', () => resolve(''));
  });
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UserError('Nothing was erased.');
}
