import type { ServerState } from '../../server/api.js';
import { ApiError, api } from './api.js';
import { Store, useStore } from './store.js';

const POLL_MS = { usually: 2000, updating: 250 };

/** Null until the server has answered. */
export const server = new Store<ServerState | null>(null);

export const connection = new Store<'open' | 'stopped' | 'refused'>('open');

let timer: ReturnType<typeof setTimeout> | undefined;

/** Keeps asking for the server's state. That is how the page learns of a new archive, and of a server that stopped. */
export function watchServer(): void {
  void follow(api('/state'));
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
  timer = setTimeout(watchServer, server.value?.update.phase === 'running' ? POLL_MS.updating : POLL_MS.usually);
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
