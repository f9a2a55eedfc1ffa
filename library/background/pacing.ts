// Keeps runs that nobody typed from piling up, and from rewriting a large archive at every turn.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { BusyError, type Release, tryLock } from '../../sinks/duckdb/publish/lock.js';
import type { Revised } from '../../sinks/duckdb/write/revised.js';
import { makeStateFolder, stateFile } from './folder.js';
import { marked } from './outcome.js';

const FREE_MIB = 8;
const REST_MS_PER_MIB = 3000;
const MOST_REST_MS = 15 * 60_000;
/** An agent may call its hook just before it writes the last lines of the turn. */
const SETTLE_MS = 1000;
const POLL_MS = 500;
const WATCH_MS = 20;

/** How long an archive of this size is left alone after a background run has rewritten it. */
export function restMs(bytes: number): number {
  return Math.min(MOST_REST_MS, Math.max(0, bytes / 2 ** 20 - FREE_MIB) * REST_MS_PER_MIB);
}

/**
 * Calls `run` when its turn has come. Null if the archive has gone, or if another caller is waiting already: that one
 * has yet to list the stores, so it will see this change too. `run` must not wait for the writer's lock itself.
 *
 * There are two places, `waiting` and `running`. Each is a lock of the system's, so a killed process holds neither.
 * A caller whose run cannot stand in for a hook's names a `queue` of its own to wait in.
 */
export async function paced<Result extends Pick<Revised, 'run_id'>>(
  archive: string,
  signal: AbortSignal,
  run: (signal: AbortSignal) => Promise<Result>,
  queue = 'waiting',
): Promise<Result | null> {
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
  if (!existsSync(archive)) return null;
  makeStateFolder(archive);
  const waiting = await tryLock(stateFile(archive, queue));
  if (!waiting) return null;
  let running: Release | null = null;
  try {
    try {
      while (existsSync(archive)) {
        running ??= await tryLock(stateFile(archive, 'running'));
        if (running && isRested(archive)) break;
        await pause(POLL_MS);
      }
    } finally {
      await waiting();
    }
    // However long another writer takes, it may have listed the stores before this change.
    for (await pause(SETTLE_MS); existsSync(archive); await pause(SETTLE_MS)) {
      const result = await attempt(archive, signal, run);
      if (result) return result;
    }
    return null;
  } finally {
    await running?.();
  }
}

/** Null if another writer is at work. A failure earns a rest too, since the archive may have been copied for it. */
async function attempt<Result extends Pick<Revised, 'run_id'>>(
  archive: string,
  signal: AbortSignal,
  run: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | null> {
  // A run would put its copy in the place of an archive that is removed meanwhile.
  const gone = new AbortController();
  const watch = setInterval(() => existsSync(archive) || gone.abort(), WATCH_MS);
  try {
    const result = await marked(archive, () => run(AbortSignal.any([signal, gone.signal])));
    if (result.run_id !== null) startRest(archive);
    return result;
  } catch (error) {
    if (error instanceof BusyError || !existsSync(archive)) return null;
    startRest(archive);
    throw error;
  } finally {
    clearInterval(watch);
  }
}

/**
 * For a write that can wait, such as that of vectors. Calls `write`, which says whether it rewrote the archive, only if
 * the archive is rested and no run wants it. Returns whether it did.
 */
export async function inSpareTurn(archive: string, write: () => Promise<boolean>): Promise<boolean> {
  // A run that waits for the end of a rest holds this place meanwhile, so rows go first.
  const running = isRested(archive) && (await tryLock(stateFile(archive, 'running')));
  if (!running) return false;
  try {
    if (!isRested(archive)) return false;
    if (await write()) startRest(archive);
    return true;
  } catch (error) {
    if (error instanceof BusyError) return false;
    startRest(archive);
    throw error;
  } finally {
    await running();
  }
}

function startRest(archive: string): void {
  writeFileSync(stateFile(archive, 'wrote'), String(Date.now()), { mode: 0o600 });
}

function isRested(archive: string): boolean {
  const wrote = statSync(stateFile(archive, 'wrote'), { throwIfNoEntry: false });
  // A clock that was set back must not stop the runs until it has caught up.
  return !wrote || Math.abs(Date.now() - wrote.mtimeMs) >= restMs(statSync(archive).size);
}
