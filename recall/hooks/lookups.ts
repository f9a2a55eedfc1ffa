import { readCommandLine } from '../../pipeline/commands/command-line.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { commandKey } from '../../query/commands/command-key.js';
import { tidyPath } from '../../query/sessions/file-match.js';
import { type Memory, type Note, SILENCE } from './note.js';
import type { ProjectHistory } from './project-history.js';
import { topicOf } from './topic.js';

export type Lookup = (history: ProjectHistory) => Promise<Note>;

/** The session that a note is for. */
export interface Listener {
  readonly folder: string;
  readonly memory: Memory;
}

export interface Failure {
  /** Tells this run from the session's others. */
  readonly id: string | null;
  /** The command line. */
  readonly text?: string | null;
  readonly output?: string | null;
}

// A session opens dozens of files, and in an old project each has a past. The first ones are nearest to its task.
const FILES_LOOKED_UP = 10;
const FILES_TOLD = 3;

// Each of these decides, without the archive, whether there is anything to look up. Most calls have nothing, so the
// code that writes a note is imported only by its look-up.

export function digestLookup(marks: readonly string[]): Lookup {
  return async (history) => (await import('./session-notes.js')).digest(history, marks);
}

export function promptLookup({ prompt }: { readonly prompt: string | null }, { memory }: Listener): Lookup | null {
  const topic = topicOf(prompt ?? '');
  return topic && (async ({ archive }) => (await import('./prompt-recall.js')).recallFor(archive, topic, memory));
}

export function fileLookup(file: string, { folder, memory }: Listener): Lookup | null {
  const nextLook = (): string | undefined => freeMark('file look-up', FILES_LOOKED_UP, memory);
  const slot = freeMark('file note', FILES_TOLD, memory);
  if (slot === undefined || nextLook() === undefined) return null;
  const path = tidyPath(isAbsolute(file) ? file : `${folder}/${file}`);
  return once(`file ${path}`, memory, async (history) => {
    const look = nextLook();
    if (look !== undefined) memory.claim(look);
    return (await import('./session-notes.js')).fileNote(history, path, slot);
  });
}

export function commandLookup(command: string, { folder, memory }: Listener): Lookup | null {
  if (!doesSomething(command)) return null;
  return once(`command ${commandKey(command, folder)}`, memory, async (history) =>
    (await import('./failure-notes.js')).commandNote(history, command, folder),
  );
}

export function fixLookup({ id, text, output }: Failure, { memory }: Listener): Lookup | null {
  if (!output?.trim() || !(doesSomething(text ?? '') || refusesFlag(text ?? '', output))) return null;
  return once(`failure ${id}`, memory, async (history) =>
    (await import('./failure-notes.js')).fixNote(history, output),
  );
}

export function toolLookup(
  { command, filePath }: { readonly command: string | null; readonly filePath: string | null },
  listener: Listener,
  failure: Failure | null,
): Lookup | null {
  if (command === null) return filePath === null ? null : fileLookup(filePath, listener);
  // An agent that has just seen a command fail needs no warning that it might.
  const isRetry = commandKey(command, listener.folder) === commandKey(failure?.text ?? '', listener.folder);
  return isRetry ? null : commandLookup(command, listener);
}

/** The mark is made before the look-up, so that one which runs out of time does not hold up every later call too. */
function once(mark: string, memory: Memory, lookup: Lookup): Lookup | null {
  return memory.has(mark) ? null : async (history) => (memory.claim(mark) ? lookup(history) : SILENCE);
}

/** A memory holds only marks, so a thing that may happen `most` times has that many. */
function freeMark(name: string, most: number, memory: Memory): string | undefined {
  return Array.from({ length: most }, (_, n) => `${name} ${n}`).find((mark) => !memory.has(mark));
}

/** `grep` and `ls` fail all day, and nothing is learnt from it. */
function doesSomething(command: string): boolean {
  return readCommandLine(command).actions.length > 0;
}

/** A command that only looks can still be typed wrongly, and then its first line names the flag. */
function refusesFlag(command: string, output: string): boolean {
  const named =
    output
      .trimStart()
      .slice(0, 200)
      .split('\n', 1)[0]
      ?.match(/--[a-z][\w-]*/g) ?? [];
  return named.some((flag) => command.includes(` ${flag}`));
}
