import { existsSync } from 'node:fs';
import { projectFinder } from '../../library/settings/privacy.js';
import { loadSettings, type Settings, type SettingsOptions } from '../../library/settings/settings.js';
import { judgeCommand } from '../../pipeline/commands/judge.js';
import { outcomeOf } from '../../pipeline/outcome.js';
import { endSession, enterSession, type LiveOptions, type LiveSession } from './live-session.js';
import { fixLookup, type Lookup, promptLookup, toolLookup } from './lookups.js';
import type { Note } from './note.js';
import type { Payload } from './payload.js';
import { digest } from './session-notes.js';
import { DIGEST, removeExpired } from './stamps.js';

// Most calls have nothing to tell, so DuckDB and the redaction rules are imported only when a note is due.

const HOOK_NAMES = ['hook-context', 'hook-prompt', 'hook-tool', 'hook-session-end'] as const;

export type HookName = (typeof HOOK_NAMES)[number];

export interface HookOptions extends SettingsOptions, LiveOptions {
  readonly once?: boolean | undefined;
}

export function isHookName(name: string): name is HookName {
  return HOOK_NAMES.some((known) => known === name);
}

/** What a hook prints, which is mostly nothing. It is remembered as told when this returns. */
export async function answerHook(
  name: HookName,
  payload: Payload,
  options: HookOptions,
  signal: AbortSignal,
): Promise<string> {
  if (name === 'hook-session-end') {
    endSession(payload, options);
    return '';
  }
  // A config file that does not parse ends the hook here, since there is no telling which projects it hides.
  const settings = await loadSettings(options);
  const live = await enterSession(payload, settings, options);
  if (!live) return '';
  const finder = projectFinder(settings);
  const project = finder.projectOnDisk(live.folder);
  if (finder.entriesFor(project, settings.noRecall).length > 0) return '';

  const notes = await notesOf(name, payload, options, { settings, live, root: project.root, signal });
  signal.throwIfAborted();
  return notes
    .filter(({ marks = [] }) => marks.every((mark) => live.memory.claim(mark)))
    .flatMap(({ text }) => text || [])
    .join('\n');
}

interface HookCall {
  readonly settings: Settings;
  readonly live: LiveSession;
  /** The folder that stands for the session's project. */
  readonly root: string;
  readonly signal: AbortSignal;
}

async function notesOf(
  name: HookName,
  payload: Payload,
  { once, stamps }: HookOptions,
  call: HookCall,
): Promise<Note[]> {
  const { settings, live } = call;
  if (name === 'hook-context') {
    if (once && live.memory.has(DIGEST)) return [];
    // Here too, since a session that is killed never calls the hook for its end.
    removeExpired(stamps);
    return lookUp([(history) => digest(history, once ? [DIGEST] : [])], call);
  }

  const { command, compaction } = (await live.log?.latest()) ?? {};
  const failure = command && outcomeOf({ ...command, ...judgeCommand(command) }) === 'failed' ? command : null;
  const fromLog: Note[] = [];
  const compacted = `compaction ${compaction?.id}`;
  if (live.log && compaction && outcomeOf(compaction) !== 'failed' && !live.memory.has(compacted)) {
    const { compactionNote } = await import('./compaction-note.js');
    fromLog.push({ text: await compactionNote(live.log, live.folder, settings.redact), marks: [compacted] });
  }

  const lookups = [
    failure ? fixLookup(failure, live) : null,
    name === 'hook-prompt' ? promptLookup(payload, live) : toolLookup(payload, live, failure),
  ];
  const found = await lookUp(lookups, call).catch((error: unknown) => {
    // The note on a compaction comes from the log alone, and is not to be lost to a damaged archive.
    if (fromLog.length === 0) throw error;
    return [];
  });
  return [...fromLog, ...found];
}

async function lookUp(
  lookups: readonly (Lookup | null)[],
  { settings, live, root, signal }: HookCall,
): Promise<Note[]> {
  const due = lookups.filter((lookup) => lookup !== null);
  if (due.length === 0 || !existsSync(settings.db)) return [];
  const { openProjectHistory } = await import('./project-history.js');
  const history = await openProjectHistory(settings, root, live.id, signal);
  const notes: Note[] = [];
  for (const lookup of due) notes.push(await lookup(history));
  return notes;
}
