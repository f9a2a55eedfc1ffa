import { existsSync } from 'node:fs';
import { noteTold } from '../../library/recalled/ledger.js';
import { currentEnvironment } from '../../library/settings/environment.js';
import { projectFinder } from '../../library/settings/privacy.js';
import { rootNames } from '../../library/settings/root-names.js';
import { loadSettings, type Settings, type SettingsOptions } from '../../library/settings/settings.js';
import { findSource, SOURCE_NAMES } from '../../sources/registry.js';
import type { Note } from './note.js';
import type { Occasion } from './occasion.js';

/** Every agent takes this much from one hook whole. Some cut 12 kB. */
const MOST_BYTES = 9000;

/** Writes the notes that are due, and keeps the record of them. */
export async function tellNotes(occasion: Occasion, options: SettingsOptions, signal: AbortSignal): Promise<string> {
  const { source, hook, caller, folder, memory } = occasion;
  // A config file that does not parse ends the hook here, since there is no telling which projects it hides.
  const settings = await loadSettings(options);
  const finder = projectFinder(settings);
  const project = finder.projectOnDisk(folder);
  const places = [project, finder.projectOnDisk(caller.cwd ?? folder)];
  const isListed = (list: readonly string[]): boolean => places.some((at) => finder.entriesFor(at, list).length > 0);
  if (isListed(settings.noRecall)) return '';

  const state = await stateNotes(occasion, settings);
  const found = await lookUp(occasion, settings, project.root, signal).catch((error: unknown) => {
    // The note on a compaction comes from the log alone, and is not to be lost to a damaged archive.
    if (state.length === 0) throw error;
    return [];
  });
  signal.throwIfAborted();
  let room = MOST_BYTES;
  const told = [...state, ...found].filter(({ text, marks = [] }) => {
    const bytes = Buffer.byteLength(text) + 1;
    if (bytes > room || !marks.every((mark) => memory.claim(mark))) return false;
    room -= bytes;
    return text !== '';
  });
  // An excluded project leaves no trace beside the archive either.
  if (!isListed(settings.exclude)) {
    const listener = { source, session_id: caller.session && `${source}:${caller.session}`, subagent: caller.subagent };
    for (const { kind = null, cites = [], text } of told)
      noteTold(settings.db, { at: Date.now(), ...listener, hook, kind, cites, bytes: Buffer.byteLength(text) });
  }
  return told.map(({ text }) => text).join('\n');
}

export async function rootsInConfig(source: string, options: SettingsOptions): Promise<readonly string[]> {
  return (await loadSettings(options))[rootNames(source).key] ?? [];
}

async function stateNotes({ source, caller, folder, compaction }: Occasion, { redact }: Settings): Promise<Note[]> {
  if (!compaction) return [];
  const log = findSource(source)?.running?.read(caller, currentEnvironment());
  if (!log) return [];
  const { compactionNote } = await import('./compaction-note.js');
  return [{ text: await compactionNote(log, folder, redact), marks: compaction.marks, kind: 'compaction' }];
}

async function lookUp(occasion: Occasion, settings: Settings, root: string, signal: AbortSignal): Promise<Note[]> {
  if (occasion.lookups.length === 0 || !existsSync(settings.db)) return [];
  const { openProjectHistory } = await import('./project-history.js');
  const history = await openProjectHistory(settings, root, ownSessions(occasion), signal);
  const notes: Note[] = [];
  for (const lookup of occasion.lookups) notes.push(await lookup(history));
  return notes;
}

/** A fork is not archived until its first turn ends, so its log must tell where it came from. */
function ownSessions({ source, anySource, caller }: Occasion): string[] {
  const ids = [caller.session, caller.subagent, ...(findSource(source)?.running?.originsOf?.(caller) ?? [])];
  return (anySource ? SOURCE_NAMES : [source]).flatMap((name) => ids.flatMap((id) => (id ? `${name}:${id}` : [])));
}
