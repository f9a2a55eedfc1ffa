import type { ServerState } from '../../server/api.js';
import { ApiError, api } from './api.js';
import { Store } from './store.js';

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
