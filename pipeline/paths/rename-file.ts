// Windows refuses to rename a file that a program has open, or to replace one. A reader, a virus scanner or a sync tool
// soon lets go, so every rename is tried again for about five seconds.
import { renameSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from '../errors.js';

const RETRIES = 10;

export async function renameFile(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      await sleep(pauseAfter(error, attempt));
    }
  }
}

export function renameFileSync(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseAfter(error, attempt));
    }
  }
}

/** Whether a rename may have failed only because a program has the file open. */
export function isHeldOpen(error: unknown): boolean {
  return process.platform === 'win32' && ['EPERM', 'EBUSY', 'EACCES'].includes(systemCode(error) ?? '');
}

/** Milliseconds until the next attempt. Throws the error if there is to be none. */
function pauseAfter(error: unknown, attempt: number): number {
  if (attempt > RETRIES || !isHeldOpen(error)) throw error;
  return 100 * attempt;
}
