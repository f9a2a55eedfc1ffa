import { useEffect, useState } from 'preact/hooks';
import type { Parameters } from './address.js';
import { api } from './api.js';
import { connection, server } from './server.js';
import { useStore } from './store.js';

export interface Loaded<Data> {
  /** While the next is loading, this is still the last, so that nothing flickers. */
  readonly data: Data | undefined;
  readonly error: Error | undefined;
  readonly loading: boolean;
}

/** Loads again when `inputs` change, when a new archive is published, and after a failure once the server is back. */
export function useLoad<Data>(load: ((signal: AbortSignal) => Promise<Data>) | null, inputs: unknown): Loaded<Data> {
  const key = JSON.stringify([inputs, load === null, useStore(server)?.version]);
  const connected = useStore(connection) === 'open';
  const [last, setLast] = useState<{ key: string; data?: Data; error?: Error }>({ key: '' });
  useEffect(() => {
    if (load === null) return setLast({ key });
    if (last.key === key && !last.error) return;
    const controller = new AbortController();
    const settle = (outcome: { data: Data } | { error: Error }): void => {
      if (!controller.signal.aborted) setLast({ key, ...outcome });
    };
    load(controller.signal).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error }),
    );
    return () => controller.abort();
  }, [key, connected]);
  if (load === null) return { data: undefined, error: undefined, loading: false };
  return { data: last.data, error: last.key === key ? last.error : undefined, loading: last.key !== key };
}

/** A null path loads nothing. */
export function useApi<Data>(path: string | null, parameters: Parameters = {}): Loaded<Data> {
  return useLoad(path === null ? null : (signal) => api<Data>(path, { parameters, signal }), [path, parameters]);
}

/** A limit that "Show more" raises. It starts afresh when `inputs` change. */
export function useLimit(step: number, inputs: unknown): [limit: number, raise: () => void] {
  const key = JSON.stringify(inputs);
  const [raised, setRaised] = useState({ key, limit: step });
  const limit = raised.key === key ? raised.limit : step;
  return [limit, () => setRaised({ key, limit: limit + step })];
}
