import { commandKey, readCommandLine, tidyPath } from '../../library/archive/command-text.js';
import type { Settings } from '../../library/settings/settings.js';
import { isAbsolute } from '../../pipeline/paths.js';
import type { LoggedStep } from '../../sources/live.js';
import type { LiveSession } from './live-session.js';
import { type Lookup, SILENCE } from './note.js';
import type { Payload } from './payload.js';

// Each of these decides, without the archive, whether there is anything to look up.

export function fixLookup({ id, text, output }: LoggedStep, live: LiveSession, settings: Settings): Lookup | null {
  if (!output?.trim() || !doesSomething(text ?? '')) return null;
  return once(`failure ${id}`, live, async (archive) =>
    (await import('./fix-note.js')).fixNote(await archive, output, settings.redact),
  );
}

export async function promptLookup({ prompt }: Payload, live: LiveSession): Promise<Lookup | null> {
  const topic = (await import('./topic.js')).topicOf(prompt ?? '');
  if (topic === null) return null;
  return async (archive) => (await import('./prompt-recall.js')).recallFor(await archive, topic, live.memory);
}

export function toolLookup(
  { command, filePath }: Payload,
  live: LiveSession,
  failure: LoggedStep | null,
): Lookup | null {
  if (command === null && filePath !== null) {
    const path = tidyPath(isAbsolute(filePath) ? filePath : `${live.project}/${filePath}`);
    return once(`file ${path}`, live, async (archive) =>
      (await import('./file-note.js')).fileNote(await archive, path),
    );
  }
  if (command === null || !doesSomething(command)) return null;
  const key = commandKey(command, live.project);
  // An agent that has just seen a command fail needs no warning that it might.
  if (key === commandKey(failure?.text ?? '', live.project)) return null;
  return once(`command ${key}`, live, async (archive) =>
    (await import('./command-note.js')).commandNote(await archive, command, live.project),
  );
}

/** The mark is made before the look-up, so that one which runs out of time does not hold up every later call too. */
function once(mark: string, { memory }: LiveSession, lookup: Lookup): Lookup | null {
  return memory.has(mark) ? null : async (archive) => (memory.claim(mark) ? lookup(archive) : SILENCE);
}

/** `grep` and `ls` fail all day, and nothing is learnt from it. */
function doesSomething(command: string): boolean {
  return readCommandLine(command).actions.length > 0;
}
