import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { localDay } from '../../library/display/format.js';
import { currentEnvironment } from '../../library/settings/environment.js';
import type { TranscriptSession } from '../../query/sessions/results.js';
import type { Resumable } from '../../query/sessions/resume.js';
import { findSource } from '../../sources/registry.js';
import { withArchive } from '../context.js';
import { EXIT } from '../exit.js';
import { addExamples, jsonOption } from '../options.js';
import { resumeLine } from '../resume-line.js';
import { print, printJson, warn } from '../terminal/output.js';

export function define(command: Command): void {
  command
    .argument('<id>', 'a session id, or a unique start or end of one')
    .addOption(jsonOption())
    .action(async (id: string, { json }: { json?: boolean }) => {
      const found = await withArchive(command, (archive) => archive.resumable(id));
      const { session, target, units } = found;
      const agent = findSource(target.source);
      const reopen = agent?.resume?.({ nativeId: target.native_id, units }, currentEnvironment());
      const line = reopen ? resumeLine(target.project_dir, reopen, process.platform) : null;
      const notes =
        agent && reopen ? notesOn(found, agent.label) : [whyNoCommand(session, agent?.label ?? target.source)];
      if (line === null) process.exitCode = EXIT.nothingFound;
      const { session_id, source, title, project_dir, ide } = session;
      if (json) return printJson({ session_id, source, title, project_dir, ide, command: line, notes });
      // Only the line goes to stdout, so that it can be handed to `eval`.
      for (const note of notes) warn(note);
      if (line !== null) await print(line);
    });
  addExamples(command, 'resume 140237-p7qx');
}

function notesOn({ session, target, units }: Resumable, agent: string): string[] {
  const folder = target.project_dir;
  return [
    target.session_id !== session.session_id &&
      `${agent} ran this chat, and it also reopens in the IDE. ${wayToChat(session)}`,
    folder === null && 'The project folder of this session is not known. Run the command in it.',
    folder !== null && !existsSync(folder) && `The project folder ${folder} is not on this machine.`,
    !units.some((path) => existsSync(path)) &&
      `${agent}'s log of this session is not on this machine, and ${agent} needs it.`,
  ].flatMap((note) => note || []);
}

function whyNoCommand(session: TranscriptSession, agent: string): string {
  return session.ide === null
    ? `No command reopens this session of ${agent}. \`deja-etl show --format brief\` gives enough to go on from.`
    : `A chat reopens only in the IDE. ${wayToChat(session)}`;
}

function wayToChat({ project_dir, project, ide, title, updated_at }: TranscriptSession): string {
  const place = `${project_dir ?? project ?? 'its project'}${ide === null ? '' : ` in ${ide}`}`;
  return `Open ${place}, and pick ${title === null ? 'it' : `"${title}"`} (${localDay(updated_at)}) from AI Assistant's chat history.`;
}
