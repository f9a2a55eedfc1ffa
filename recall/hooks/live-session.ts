import { statSync } from 'node:fs';
import { join } from 'node:path';
import { resolveRoots } from '../../library/roots.js';
import { PLATFORM_FOLDERS, type Settings } from '../../library/settings.js';
import { junieHome } from '../../library/sources.js';
import { Findings } from '../../pipeline/findings.js';
import { below, isAbsolute } from '../../pipeline/paths.js';
import { absolutePath } from '../../query/typed-paths.js';
import { fileState } from '../../sources/files.js';
import { readIndex } from '../../sources/junie/session-index.js';
import type { Payload } from './payload.js';
import { liveStamps, removeExpired, SessionMemory } from './stamps.js';

/** The session that a hook was called for. */
export interface LiveSession {
  /** Null when neither the payload nor a stamp tells. */
  readonly id: string | null;
  readonly project: string;
  /** Its `events.jsonl`, if there is one yet. */
  readonly log: string | null;
  readonly memory: SessionMemory;
}

const STORE = join(PLATFORM_FOLDERS.cache, 'live');

/** Finds the session and stamps it as live. Null when its project is unknown, since nothing may be recalled then. */
export function enterSession(payload: Payload, settings: Settings, fromJunie: boolean): LiveSession | null {
  const stores = junieStores(settings);
  // Junie's `cwd` is its own home.
  const named = payload.projectPath ?? (fromJunie ? indexedProject(stores, payload.sessionId) : (payload.cwd ?? '.'));
  if (named === null) return null;
  const project = isAbsolute(named) ? named : absolutePath(named);

  const ids = payload.sessionId === null ? stampedIn(project) : [payload.sessionId];
  // Of several sessions in one project, the one that is about to use a tool has just written to its log.
  const [latest] = ids
    .flatMap((id) => stores.map((store) => ({ id, log: join(store, id, 'events.jsonl') })))
    .filter(({ log }) => fileState(log).size > 0)
    .sort((a, b) => statSync(b.log).mtimeMs - statSync(a.log).mtimeMs);
  const id = latest?.id ?? ids[0] ?? null;

  // Calls that name no session share a memory for the day. No id holds a slash, so the two cannot meet.
  const memory = new SessionMemory(STORE, id ?? `${project}/${new Date().toDateString()}`);
  if (id !== null) memory.stamp({ sessionId: id, project });
  return { id, project, log: latest?.log ?? null, memory };
}

/** Without an id it ends a session only when there is no doubt which. The others expire. */
export function endSession({ sessionId, projectPath }: Payload): void {
  const [id, other] = sessionId === null ? stampedIn(projectPath) : [sessionId];
  if (id !== undefined && other === undefined) new SessionMemory(STORE, id).end();
  removeExpired(STORE);
}

function stampedIn(project: string | null): string[] {
  return liveStamps(STORE)
    .filter((stamp) => project === null || below(stamp.project, project) === '')
    .map((stamp) => stamp.sessionId);
}

/** The configured roots may all be backups, and may be Junie homes rather than their `sessions` folders. */
function junieStores(settings: Settings): string[] {
  const roots = resolveRoots(settings, { source: 'junie' }).map((root) => root.path);
  return [...new Set([...roots.flatMap((root) => [root, join(root, 'sessions')]), join(junieHome(), 'sessions')])];
}

function indexedProject(stores: readonly string[], id: string | null): string | null {
  if (id === null) return null;
  for (const store of stores) {
    const project = readIndex(store, new Findings()).get(id)?.projectDir?.value;
    if (project) return project;
  }
  return null;
}
