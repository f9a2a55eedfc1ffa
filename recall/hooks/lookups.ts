import type { Settings } from '../../library/settings.js';
import { isAbsolute } from '../../pipeline/paths.js';
import { readCommandLine } from '../../query/command-line.js';
import { tidyPath } from '../../query/file-match.js';
import type { LiveSession } from './live-session.js';
import type { LoggedStep } from './log-tail.js';
import type { Lookup } from './note.js';
import type { Payload } from './payload.js';

// Each of these decides, without the archive, whether there is anything to look up.

export function fixLookup({ id, text, output }: LoggedStep, live: LiveSession, settings: Settings): Lookup | null {
  const mark = `failure ${id}`;
  if (!output?.trim() || live.memory.has(mark) || !doesSomething(text ?? '')) return null;
  return async (past) => (await import('./fix-note.js')).fixNote(past, output, settings.redact, mark);
}

export async function promptLookup({ prompt }: Payload, live: LiveSession): Promise<Lookup | null> {
  const topic = (await import('./topic.js')).topicOf(prompt ?? '');
  if (topic === null) return null;
  return async (past) => (await import('./prompt-recall.js')).recallFor(past, topic, live.memory);
}

export function toolLookup(
  { command, filePath }: Payload,
  live: LiveSession,
  failure: LoggedStep | null,
): Lookup | null {
  if (filePath !== null) {
    const path = isAbsolute(filePath) ? filePath : `${live.project}/${filePath}`;
    const mark = `file ${tidyPath(path)}`;
    if (live.memory.has(mark)) return null;
    return async (past) => ({ text: await (await import('./file-note.js')).fileNote(past, path), marks: [mark] });
  }
  if (command === null || !doesSomething(command)) return null;
  const bare = readCommandLine(command).command;
  const mark = `command ${bare}`;
  // An agent that has just seen a command fail needs no warning that it might.
  if (live.memory.has(mark) || bare === readCommandLine(failure?.text ?? '').command) return null;
  return async (past) => ({
    text: await (await import('./command-note.js')).commandNote(past, command),
    marks: [mark],
  });
}

/** `grep` and `ls` fail all day, and nothing is learnt from it. */
function doesSomething(command: string): boolean {
  return readCommandLine(command).actions.length > 0;
}
