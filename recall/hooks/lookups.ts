import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { commandKey, readCommandLine } from '../../query/commands/command-line.js';
import { tidyPath } from '../../query/sessions/file-match.js';
import type { LoggedStep } from '../../sources/live.js';
import type { LiveSession } from './live-session.js';
import type { Payload } from './payload.js';
import type { ProjectHistory } from './project-history.js';

/** Something to tell the agent, and the marks that keep it from being told again. */
export interface Note {
  readonly text: string;
  readonly marks?: readonly string[];
}

export const SILENCE: Note = { text: '' };

/** It gets the archive while that is still opening on another thread, and imports its own code meanwhile. */
export type Lookup = (history: Promise<ProjectHistory>) => Promise<Note>;

// Each of these decides, without the archive, whether there is anything to look up.

export function fixLookup({ id, text, output }: LoggedStep, live: LiveSession): Lookup | null {
  if (!output?.trim() || !doesSomething(text ?? '')) return null;
  return once(`failure ${id}`, live, async (history) =>
    (await import('./failure-notes.js')).fixNote(await history, output),
  );
}

export async function promptLookup({ prompt }: Payload, live: LiveSession): Promise<Lookup | null> {
  const topic = (await import('./topic.js')).topicOf(prompt ?? '');
  if (topic === null) return null;
  return async (history) => (await import('./prompt-recall.js')).recallFor((await history).archive, topic, live.memory);
}

export function toolLookup(
  { command, filePath }: Payload,
  live: LiveSession,
  failure: LoggedStep | null,
): Lookup | null {
  if (command === null && filePath !== null) {
    const path = tidyPath(isAbsolute(filePath) ? filePath : `${live.folder}/${filePath}`);
    return once(`file ${path}`, live, async (history) =>
      (await import('./session-notes.js')).fileNote(await history, path),
    );
  }
  if (command === null || !doesSomething(command)) return null;
  const key = commandKey(command, live.folder);
  // An agent that has just seen a command fail needs no warning that it might.
  if (key === commandKey(failure?.text ?? '', live.folder)) return null;
  return once(`command ${key}`, live, async (history) =>
    (await import('./failure-notes.js')).commandNote(await history, command, live.folder),
  );
}

/** The mark is made before the look-up, so that one which runs out of time does not hold up every later call too. */
function once(mark: string, { memory }: LiveSession, lookup: Lookup): Lookup | null {
  return memory.has(mark) ? null : async (history) => (memory.claim(mark) ? lookup(history) : SILENCE);
}

/** `grep` and `ls` fail all day, and nothing is learnt from it. */
function doesSomething(command: string): boolean {
  return readCommandLine(command).actions.length > 0;
}
