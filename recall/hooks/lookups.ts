import { readCommandLine } from '../../pipeline/commands/command-line.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { commandKey } from '../../query/commands/command-key.js';
import { tidyPath } from '../../query/sessions/file-match.js';
import type { LoggedStep } from '../../sources/live.js';
import { commandNote, fixNote } from './failure-notes.js';
import type { LiveSession } from './live-session.js';
import { type Note, SILENCE } from './note.js';
import type { Payload } from './payload.js';
import type { ProjectHistory } from './project-history.js';
import { recallFor } from './prompt-recall.js';
import { fileNote } from './session-notes.js';
import { topicOf } from './topic.js';

export type Lookup = (history: ProjectHistory) => Promise<Note>;

// Each of these decides, without the archive, whether there is anything to look up.

export function fixLookup({ id, text, output }: LoggedStep, live: LiveSession): Lookup | null {
  if (!output?.trim() || !doesSomething(text ?? '')) return null;
  return once(`failure ${id}`, live, (history) => fixNote(history, output));
}

export function promptLookup({ prompt }: Payload, live: LiveSession): Lookup | null {
  const topic = topicOf(prompt ?? '');
  return topic && (({ archive }) => recallFor(archive, topic, live.memory));
}

export function toolLookup(
  { command, filePath }: Payload,
  live: LiveSession,
  failure: LoggedStep | null,
): Lookup | null {
  if (command === null && filePath !== null) {
    const path = tidyPath(isAbsolute(filePath) ? filePath : `${live.folder}/${filePath}`);
    return once(`file ${path}`, live, (history) => fileNote(history, path));
  }
  if (command === null || !doesSomething(command)) return null;
  const key = commandKey(command, live.folder);
  // An agent that has just seen a command fail needs no warning that it might.
  if (key === commandKey(failure?.text ?? '', live.folder)) return null;
  return once(`command ${key}`, live, (history) => commandNote(history, command, live.folder));
}

/** The mark is made before the look-up, so that one which runs out of time does not hold up every later call too. */
function once(mark: string, { memory }: LiveSession, lookup: Lookup): Lookup | null {
  return memory.has(mark) ? null : async (history) => (memory.claim(mark) ? lookup(history) : SILENCE);
}

/** `grep` and `ls` fail all day, and nothing is learnt from it. */
function doesSomething(command: string): boolean {
  return readCommandLine(command).actions.length > 0;
}
