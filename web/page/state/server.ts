import type { ServerState } from '../../server/api.js';
import { ApiError, api } from './api.js';
import { Store, useStore } from './store.js';

/** Often enough that a log's new line shows within two seconds. */
const POLL_MS = { usually: 750, updating: 250, hidden: 30_000 };

/** Null until the server has answered. */
export const server = new Store<ServerState | null>(null);

export const connection = new Store<'open' | 'stopped' | 'refused'>('open');

let timer: ReturnType<typeof setTimeout> | undefined;

/** Keeps asking for the server's state. That is how the page learns of a new archive, and of a server that stopped. */
export function watchServer(): void {
  // The server reads no log for a tab that nobody sees.
  void follow(api('/state', { parameters: document.hidden ? { hidden: 'true' } : {} }));
  document.addEventListener('visibilitychange', watchServer);
}

export function updateNow(): void {
  void follow(api('/update', { body: {} }));
}

async function follow(reply: Promise<ServerState>): Promise<void> {
  let now: typeof connection.value = 'open';
  try {
    const state = await reply;
    if (JSON.stringify(state) !== JSON.stringify(server.value)) server.set(state);
  } catch (error) {
    now = error instanceof ApiError && error.status === 401 ? 'refused' : 'stopped';
  }
  if (now !== connection.value) connection.set(now);
  clearTimeout(timer);
  const pace = document.hidden ? 'hidden' : server.value?.update.phase === 'running' ? 'updating' : 'usually';
  timer = setTimeout(watchServer, POLL_MS[pace]);
}

/** `Claude Code` for `claude`. */
export function sourceLabel(name: string): string {
  return server.value?.source_labels[name] ?? name;
}

/** Tells whether a session's agent is at work. */
export function useIsLive(): (sessionId: string) => boolean {
  const live = useStore(server)?.live;
  return (sessionId) => live?.[sessionId]?.active ?? false;
}

/** An input for a load. It changes when that session has grown, or without an id when any has begun or grown. */
export function useLiveRevision(sessionId?: string): string {
  const marks = Object.entries(useStore(server)?.live ?? {});
  return marks.flatMap(([id, { revision }]) => ((sessionId ?? id) === id ? revision : [])).join();
}
