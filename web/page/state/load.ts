import { useEffect, useRef, useState } from 'preact/hooks';
import type { Parameters } from './address.js';
import { ApiError, api } from './api.js';
import { connection, server } from './server.js';
import { useStore } from './store.js';

/** Inputs that follow each other faster than this are being typed, and only the last are loaded. */
const TYPING_MS = 120;

export interface Loaded<Data> {
  /** While the next is loading, this is still the last, so that nothing flickers. */
  readonly data: Data | undefined;
  readonly error: Error | undefined;
  /** The data is not that of the present inputs yet. Loading the same again does not count. */
  readonly loading: boolean;
}

interface Outcome<Data> {
  readonly key: string;
  readonly edition?: string;
  readonly data?: Data | undefined;
  readonly error?: Error | undefined;
  /** After a failure, what the connection was taken to be. */
  readonly failedWhile?: string;
}

/**
 * Loads when `inputs` change. It loads the same again when a new archive is published, when `revision` changes, and after a
 * failure once the server is back. Those wait for the load that is under way, which steady work would else never let end.
 */
export function useLoad<Data>(
  load: ((signal: AbortSignal) => Promise<Data>) | null,
  inputs: unknown,
  revision = '',
): Loaded<Data> {
  const key = JSON.stringify([inputs, load === null]);
  const edition = `${useStore(server)?.version} ${revision}`;
  const reach = useStore(connection);
  const [last, setLast] = useState<Outcome<Data>>({ key: '' });
  const work = useRef<{ controller?: AbortController | undefined; askedAt: number }>({ askedAt: -TYPING_MS }).current;
  useEffect(
    () => () => {
      work.controller?.abort();
      work.controller = undefined;
    },
    [key],
  );
  useEffect(() => {
    if (load === null) return last.key === key ? undefined : setLast({ key });
    if (work.controller || (last.key === key && last.edition === edition && (last.failedWhile ?? reach) === reach))
      return;
    work.controller = new AbortController();
    const { signal } = work.controller;
    const settle = (outcome: Partial<Outcome<Data>>): void => {
      if (signal.aborted) return;
      work.controller = undefined;
      setLast({ key, edition, ...outcome });
    };
    const fail = (error: Error): void => {
      // What is being read outlasts the server.
      const stays = last.key === key && last.data !== undefined && error instanceof ApiError && error.status === 0;
      settle({ failedWhile: reach, ...(stays ? { data: last.data } : { error }) });
    };
    const start = (): void => void (signal.aborted || load(signal).then((data) => settle({ data }), fail));
    if (performance.now() - work.askedAt < TYPING_MS) setTimeout(start, TYPING_MS);
    else start();
    work.askedAt = performance.now();
  }, [key, edition, reach, last]);
  if (load === null) return { data: undefined, error: undefined, loading: false };
  return { data: last.data, error: last.key === key ? last.error : undefined, loading: last.key !== key };
}

/** A null path loads nothing. */
export function useApi<Data>(path: string | null, parameters: Parameters = {}, revision = ''): Loaded<Data> {
  const load = path === null ? null : (signal: AbortSignal) => api<Data>(path, { parameters, signal });
  return useLoad(load, [path, parameters], revision);
}
