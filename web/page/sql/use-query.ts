import { useEffect, useRef, useState } from 'preact/hooks';
import type { SqlReply } from '../../server/sql-process.js';
import { api } from '../state/api.js';

export type QueryState =
  | { readonly phase: 'idle' | 'running' | 'cancelled' }
  | { readonly phase: 'failed'; readonly error: string }
  | { readonly phase: 'done'; readonly sql: string; readonly reply: SqlReply; readonly seconds: number };

/** One query at a time. Dropping its request is what stops a query on the server. */
export function useQuery(): { state: QueryState; run(sql: string): Promise<void>; cancel(): void } {
  const [state, setState] = useState<QueryState>({ phase: 'idle' });
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  return {
    state,
    async run(sql) {
      running.current?.abort();
      running.current = new AbortController();
      const { signal } = running.current;
      const began = performance.now();
      setState({ phase: 'running' });
      const outcome = await api<SqlReply>('/sql', { body: { sql }, signal }).then(
        (reply): QueryState => ({ phase: 'done', sql, reply, seconds: (performance.now() - began) / 1000 }),
        (error: Error): QueryState => ({ phase: 'failed', error: error.message }),
      );
      if (!signal.aborted) setState(outcome);
    },
    cancel() {
      running.current?.abort();
      setState({ phase: 'cancelled' });
    },
  };
}
