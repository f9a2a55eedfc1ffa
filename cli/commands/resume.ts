import type { Command } from 'commander';
import { resumeAdvice } from '../../library/resume-advice.js';
import { withArchive } from '../context.js';
import { addExamples, jsonOption } from '../options.js';
import { EXIT, print, printJson, warn } from '../terminal/output.js';

export function define(command: Command): void {
  command
    .argument('<id>', 'a session id, a unique start or end of one, or latest')
    .addOption(jsonOption())
    .action(async (id: string, { json }: { json?: boolean }) => {
      const found = await withArchive(command, (archive) => archive.resumable(id));
      const { command: line, notes } = resumeAdvice(found);
      if (line === null) process.exitCode = EXIT.nothingFound;
      const { session_id, source, title, project_dir, ide } = found.session;
      if (json) return printJson({ session_id, source, title, project_dir, ide, command: line, notes });
      // Only the line goes to stdout, so that it can be handed to `eval`.
      for (const note of notes) warn(note);
      if (line !== null) await print(line);
    });
  addExamples(command, 'resume 140237-p7qx');
}
