// What the queries of this tab gave. It is held in memory alone, since `forget` cannot reach the browser's storage.
import type { SqlReply } from '../../server/sql-process.js';
import { api } from '../state/api.js';
import { server } from '../state/server.js';
import { Store, useStore } from '../state/store.js';

export type Run =
  | { readonly phase: 'running' | 'cancelled' }
  | { readonly phase: 'failed'; readonly error: string }
  | {
      readonly phase: 'done';
      readonly reply: SqlReply;
      readonly seconds: number;
      /** Of the archive that was read. */
      readonly version: string | null | undefined;
    };

/** A result can have 16 million characters. */
const MOST_KEPT = 12;

/** By their SQL, the latest last. */
const runs = new Store<ReadonlyMap<string, Run>>(new Map());

let running: AbortController | undefined;

export function useRun(sql: string): Run | undefined {
  return useStore(runs).get(sql);
}

/** One query runs at a time. It goes on behind another view. */
export async function runQuery(sql: string): Promise<void> {
  cancelQuery();
  const controller = new AbortController();
  const { signal } = controller;
  const version = server.value?.version;
  const began = performance.now();
  running = controller;
  signal.onabort = () => keep(sql, { phase: 'cancelled' });
  keep(sql, { phase: 'running' });
  const outcome = await api<SqlReply>('/sql', { body: { sql }, signal }).then(
    (reply): Run => ({ phase: 'done', reply, version, seconds: (performance.now() - began) / 1000 }),
    (error: Error): Run => ({ phase: 'failed', error: error.message }),
  );
  if (signal.aborted) return;
  running = undefined;
  keep(sql, outcome);
}

/** Dropping its request is what stops a query on the server. */
export function cancelQuery(): void {
  running?.abort();
}

function keep(sql: string, run: Run): void {
  const others = [...runs.value].filter(([other]) => other !== sql);
  runs.set(new Map([...others.slice(1 - MOST_KEPT), [sql, run]]));
}
