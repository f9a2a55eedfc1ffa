import { chmodSync, existsSync, linkSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, systemCode, UserError } from '../../../pipeline/errors.js';
import { clearAbandoned } from '../../../pipeline/paths/scratch-folder.js';
import { Database, sqlString } from '../engine.js';
import { isDuckDbError, lockHolder } from '../errors.js';
import { openPublished } from './published.js';
import { makeSideFolder, REMOVE_STAGING, refuseWal, sideFiles } from './side-files.js';

// The system's lock belongs to the process, so it does not keep two callers of the library apart.
const heldHere = new Set<string>();

/** Starting DuckDB takes several times as long as opening a file in it, so one instance holds all locks of the process. */
let keeper: Promise<Database> | undefined;
let opened = 0;

const WAIT_MS = 60_000;
const POLL_MS = 100;

export type Release = () => Promise<void>;

export interface LockWait {
  /** How long to wait for another writer before refusing. A minute by default. */
  readonly lockWaitMs?: number | undefined;
  /** Called once if there is a wait, with the program that holds the lock. */
  readonly onWait?: ((holder: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Another writer holds the lock. */
export class BusyError extends UserError {}

/**
 * Runs `work` as the archive's only writer, after clearing what an interrupted writer or reader left.
 * The lock is a tiny DuckDB file opened for writing, which the system releases however the process ends.
 * `subject` is what a second writer is told to be busy.
 */
export async function withLock<Result>(
  archive: string,
  work: () => Promise<Result>,
  { subject = archive, ...wait }: LockWait & { readonly subject?: string } = {},
): Promise<Result> {
  // DuckDB reads what follows it as the query of a URL, and then cannot find its own files.
  if (archive.includes('?')) throw new UserError(`The path of an archive cannot have a "?" in it: ${archive}`);
  const release = await waitForLock(archive, subject, wait);
  try {
    rmSync(sideFiles(archive).staging, REMOVE_STAGING);
    clearAbandoned();
    clearAbandoned(dirname(archive));
    refuseWal(archive);
    return await work();
  } finally {
    await release();
  }
}

/** Takes the lock of `name`, in a folder that exists. Null if it is held. */
export async function tryLock(name: string): Promise<Release | null> {
  const taken = await take(name);
  if (typeof taken === 'string') return null;
  rmSync(sideFiles(name).staging, REMOVE_STAGING);
  return taken;
}

async function waitForLock(archive: string, subject: string, wait: LockWait): Promise<Release> {
  const { lockWaitMs = WAIT_MS, onWait, signal } = wait;
  // A file that is not ours is refused here, before anything is made or cleared beside it.
  if (!existsSync(sideFiles(archive).lock)) (await openPublished(archive))?.close();
  const deadline = performance.now() + lockWaitMs;
  for (let round = 0; ; round++) {
    const taken = await take(archive, () => mkdirSync(dirname(archive), { recursive: true, mode: 0o700 }));
    if (typeof taken !== 'string') return taken;
    if (!(performance.now() < deadline)) {
      throw new BusyError(`${subject} is being written by ${taken}. Try again when that has finished.`);
    }
    if (round === 0) onWait?.(taken);
    await sleep(POLL_MS);
    signal?.throwIfAborted();
  }
}

/** What releases the lock, or else who holds it. `prepare` is called if the lock has yet to be made. */
async function take(name: string, prepare?: () => void): Promise<Release | string> {
  const { lock } = sideFiles(name);
  if (heldHere.has(lock)) return `this process (PID ${process.pid})`;
  heldHere.add(lock);
  try {
    if (!existsSync(lock)) {
      prepare?.();
      await create(name);
    }
    const release = await hold(lock);
    return () => release().finally(() => heldHere.delete(lock));
  } catch (error) {
    heldHere.delete(lock);
    if (isDuckDbError(error, 'locked')) return lockHolder(error) ?? 'another process';
    const advice = existsSync(lock) ? '\nIt holds no data. If no run is going, delete it.' : '';
    throw new UserError(`Cannot take the lock ${lock}: ${messageOf(error)}${advice}`);
  }
}

/** Opens a file for writing, and makes it if it is not there. */
async function hold(file: string): Promise<Release> {
  keeper ??= Database.open(':memory:', { threads: '1' });
  const [db, name] = [await keeper, `lock${++opened}`];
  await db.script(`ATTACH ${sqlString(file)} AS ${name} (TYPE duckdb)`);
  return () => db.script(`DETACH ${name}`);
}

/** A half-written DuckDB file never opens again, so the lock is made under another name and linked into place. */
async function create(archive: string): Promise<void> {
  const { lock, staging } = sideFiles(archive);
  try {
    // Inside the staging folder, so that the next writer clears it if this one is killed.
    makeSideFolder(staging);
    const draft = join(mkdtempSync(join(staging, 'lock-')), 'lock');
    await hold(draft).then((release) => release());
    chmodSync(draft, 0o600);
    linkSync(draft, lock);
  } catch (error) {
    // Another first run may have won the race, and cleared the draft.
    if (systemCode(error) !== 'EEXIST' && !existsSync(lock)) throw error;
  }
}
