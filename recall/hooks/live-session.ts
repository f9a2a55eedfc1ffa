import { existsSync } from 'node:fs';
import { currentEnvironment } from '../../library/settings/environment.js';
import { usualConfig } from '../../library/settings/folders.js';
import { rootNames } from '../../library/settings/root-names.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import type { FollowedLog } from '../../sources/live.js';
import { PLAIN_HOOK_AGENT as agent } from '../../sources/plain-hooks.js';
import { configuredRoots, type HookOptions } from './answer.js';
import type { Payload } from './payload.js';
import { liveStamps, removeExpired, SessionMemory } from './stamps.js';

/** The session that a hook with a plain payload was called for. */
export interface LiveSession {
  /** Null when neither the payload nor a stamp tells. */
  readonly id: string | null;
  /** Where it runs, which may be a worktree of its project. */
  readonly folder: string;
  /** Null until the agent has logged something. */
  readonly log: FollowedLog | null;
  readonly memory: SessionMemory;
}

export interface LiveOptions extends HookOptions {
  /** The payload is from the agent whose log these hooks follow. Its `cwd` is that agent's home, not the project. */
  readonly native?: boolean | undefined;
}

/** Finds the session and stamps it as live. Null when its project is unknown, since nothing may be recalled then. */
export async function enterSession(payload: Payload, options: LiveOptions): Promise<LiveSession | null> {
  const { stamps, native } = options;
  const { sessionId, cwd } = payload;
  const named =
    payload.projectPath ??
    (native ? sessionId && (await inRoots(options, (roots) => agent.projectOf(roots, sessionId))) : (cwd ?? '.'));
  if (named === null) return null;
  const project = isAbsolute(named) ? named : absolutePath(named);

  const ids = sessionId === null ? stampedIn(stamps, project) : [sessionId];
  // Of several sessions in one project, the one that is about to use a tool has just written to its log.
  const latestIn = async (roots: readonly string[]) =>
    ids
      .flatMap((id) => agent.logsOf(roots, id).map((log) => ({ id, log })))
      .sort((a, b) => b.log.writtenAt - a.log.writtenAt)[0] ?? null;
  const latest = ids.length === 0 ? null : await inRoots(options, latestIn);
  const id = latest?.id ?? ids[0] ?? null;

  // Calls that name no session share a memory for the day. No id holds a slash, so the two cannot meet.
  const memory = new SessionMemory(stamps, id ?? `${project}/${new Date().toDateString()}`);
  // Only a payload with an id renews the stamp. Otherwise the stamp of a killed session would never expire.
  if (sessionId !== null) memory.stamp({ sessionId, project });
  return { id, folder: project, log: latest?.log ?? null, memory };
}

/** Without an id it ends a session only when there is no doubt which. The others expire. */
export function endSession({ sessionId, projectPath }: Payload, { stamps }: LiveOptions): void {
  const [id, other] = sessionId === null ? stampedIn(stamps, projectPath) : [sessionId];
  if (id !== undefined && other === undefined) new SessionMemory(stamps, id).end();
  removeExpired(stamps);
}

function stampedIn(stamps: string, project: string | null): string[] {
  return liveStamps(stamps)
    .filter((stamp) => project === null || below(stamp.project, project) === '')
    .map((stamp) => stamp.sessionId);
}

/**
 * Unlike a run, a hook looks in the agent's home even when roots are named, since they may all be backups.
 * The config file comes last, because it takes long to load.
 */
async function inRoots<T>(
  options: HookOptions,
  find: (roots: readonly string[]) => Promise<T | null>,
): Promise<T | null> {
  const named = process.env[rootNames(agent.source).variable];
  const found = await find([...agent.defaultRoots(currentEnvironment()), ...(named ? [absolutePath(named)] : [])]);
  if (found !== null || !existsSync(options.config ?? usualConfig())) return found;
  return find(await configuredRoots(agent.source, options));
}
