import { currentEnvironment } from '../../library/settings/environment.js';
import { rootNames } from '../../library/settings/root-names.js';
import type { Settings } from '../../library/settings/settings.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { junie as agent } from '../../sources/junie/source.js';
import type { LiveLog } from '../../sources/live.js';
import type { Payload } from './payload.js';
import { liveStamps, removeExpired, SessionMemory } from './stamps.js';

/** The session that a hook was called for. */
export interface LiveSession {
  /** Null when neither the payload nor a stamp tells. */
  readonly id: string | null;
  /** Where it runs, which may be a worktree of its project. */
  readonly folder: string;
  /** Null until the agent has logged something. */
  readonly log: LiveLog | null;
  readonly memory: SessionMemory;
}

export interface LiveOptions {
  /** The folder of the stamps. */
  readonly stamps: string;
  /** The payload is Junie's, whose `cwd` is Junie's own home and not the project. */
  readonly junie?: boolean | undefined;
}

/** Finds the session and stamps it as live. Null when its project is unknown, since nothing may be recalled then. */
export async function enterSession(
  payload: Payload,
  settings: Settings,
  { stamps, junie }: LiveOptions,
): Promise<LiveSession | null> {
  const roots = liveRoots(settings);
  const { sessionId, cwd } = payload;
  const named =
    payload.projectPath ?? (junie ? sessionId && (await agent.live.projectOf(roots, sessionId)) : (cwd ?? '.'));
  if (named === null) return null;
  const project = isAbsolute(named) ? named : absolutePath(named);

  const ids = payload.sessionId === null ? stampedIn(stamps, project) : [payload.sessionId];
  // Of several sessions in one project, the one that is about to use a tool has just written to its log.
  const [latest] = ids
    .flatMap((id) => agent.live.logsOf(roots, id).map((log) => ({ id, log })))
    .sort((a, b) => b.log.writtenAt - a.log.writtenAt);
  const id = latest?.id ?? ids[0] ?? null;

  // Calls that name no session share a memory for the day. No id holds a slash, so the two cannot meet.
  const memory = new SessionMemory(stamps, id ?? `${project}/${new Date().toDateString()}`);
  // Only a payload with an id renews the stamp. Otherwise the stamp of a killed session would never expire.
  if (payload.sessionId !== null) memory.stamp({ sessionId: payload.sessionId, project });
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

/** Unlike a run, a hook looks in Junie's home even when roots are named, since they may all be backups. */
function liveRoots({ junieRoots = [] }: Settings): string[] {
  const roots = [process.env[rootNames(agent.name).variable] || [], junieRoots]
    .flat()
    .map((root) => absolutePath(root));
  return [...agent.defaultRoots(currentEnvironment()), ...roots];
}
