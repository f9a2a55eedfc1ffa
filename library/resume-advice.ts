import { existsSync } from 'node:fs';
import { localDay } from '../display/format.js';
import { resumeLine } from '../display/resume-line.js';
import type { TranscriptSession } from '../query/sessions/results.js';
import type { Resumable } from '../query/sessions/resume.js';
import { findSource } from '../sources/registry.js';
import { currentEnvironment } from './settings/environment.js';

export interface ResumeAdvice {
  /** The shell line that reopens the session. Null if there is none. */
  readonly command: string | null;
  /** What to know before running it, or what to do without it. */
  readonly notes: readonly string[];
}

export function resumeAdvice(found: Resumable): ResumeAdvice {
  const { session, target, units } = found;
  const agent = findSource(target.source);
  const reopen = agent?.resume?.({ nativeId: target.native_id, units }, currentEnvironment());
  if (!agent || !reopen) return { command: null, notes: [whyNoCommand(session, agent?.label ?? target.source)] };
  return { command: resumeLine(target.project_dir, reopen, process.platform), notes: notesOn(found, agent.label) };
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
