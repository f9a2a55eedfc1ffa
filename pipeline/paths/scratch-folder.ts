// A temporary file can hold history or a store's credentials, where `forget` would never look. So it must go with its
// process, however that ends.
import { spawn } from 'node:child_process';
import { lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { systemCode, UserError } from '../errors.js';

const PREFIX = 'deja-etl-scratch-';
const NAME = new RegExp(`^${PREFIX}(\\d+)-[A-Za-z\\d]{6}$`);
/** No work takes this long, so the id in the name of an older folder has passed to another process. */
const MOST_AGE_MS = 6 * 3_600_000;

/** The fault lies with the temporary folder, and not with what was to be copied there. */
export class ScratchError extends UserError {
  readonly reason: string;

  constructor(error: unknown) {
    const reason = `the temporary folder ${tmpdir()} cannot be written (${systemCode(error)})`;
    super(`Cannot go on: ${reason}. Make room there, or name another in TMPDIR (on Windows, TEMP).`);
    this.reason = reason;
  }
}

/** For an error of copying into a scratch folder: a `ScratchError` if it had no room, else the error itself. */
export function blameScratch(error: unknown): unknown {
  return ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS'].includes(systemCode(error) ?? '') ? new ScratchError(error) : error;
}

/** A private folder, by default in the system's temporary one. It also goes if the process exits first, or is killed. */
export function scratchFolder(parent?: string): { folder: string; remove(): void } {
  let folder: string;
  try {
    folder = mkdtempSync(resolve(parent ?? tmpdir(), `${PREFIX}${process.pid}-`));
  } catch (error) {
    throw parent === undefined ? new ScratchError(error) : error;
  }
  const dismiss = removeOnDeath(folder);
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    dismiss();
  };
  process.on('exit', remove);
  return { folder, remove };
}

/** Removes the scratch folders of processes that are gone, as after a power cut, or a kill on Windows. */
export function clearAbandoned(parent = tmpdir()): void {
  ifAllowed(() => {
    for (const name of readdirSync(parent)) {
      const pid = NAME.exec(name)?.[1];
      if (pid === undefined) continue;
      const folder = join(parent, name);
      ifAllowed(() => {
        const { uid, mtimeMs } = lstatSync(folder);
        const isOver = !isRunning(Number(pid)) || Date.now() - mtimeMs > MOST_AGE_MS;
        if (isOver && uid === (process.getuid?.() ?? uid)) rmSync(folder, { recursive: true, force: true });
      });
    }
  });
}

/**
 * A shell waits on a pipe, which the system closes however this process ends. It has a process group of its own, so a
 * signal to ours spares it. Returns what dismisses it.
 */
function removeOnDeath(folder: string): () => void {
  const watcher =
    process.platform === 'win32'
      ? undefined
      : ifAllowed(() =>
          spawn('/bin/sh', ['-c', 'read -r line; exec rm -rf -- "$1"', 'deja-etl', folder], {
            cwd: '/',
            env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? '/sbin'}` },
            detached: true,
            stdio: ['pipe', 'ignore', 'ignore'],
          }),
        );
  // Where no shell starts, `clearAbandoned` remains.
  watcher?.on('error', () => {}).unref();
  (watcher?.stdin as Socket | null | undefined)?.unref();
  return () => void watcher?.stdin?.destroy();
}

/** A process of another account does not count: it cannot have made a folder of ours. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // On Windows that is also the answer for one of our own that runs as administrator.
    return process.platform === 'win32' && systemCode(error) === 'EPERM';
  }
}

/** Tidying up must not stop the work. */
function ifAllowed<Result>(tidy: () => Result): Result | undefined {
  try {
    return tidy();
  } catch (error) {
    if (!systemCode(error)) throw error;
    return undefined;
  }
}
