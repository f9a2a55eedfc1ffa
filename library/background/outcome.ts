import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isRunning } from '../../pipeline/paths/scratch-folder.js';
import { lastChecked } from '../../sinks/duckdb/publish/side-files.js';
import type { Fault, Suggest } from '../checks/fault.js';
import { makeStateFolder, stateFile } from './folder.js';

const FAILED = 'failed';
const STARTED = 'started';

export function recordFailure(archive: string, message: string): void {
  makeStateFolder(archive);
  writeFileSync(stateFile(archive, FAILED), message, { mode: 0o600 });
}

/** A run that is killed, or out of memory, cannot say so. It leaves this mark instead. */
export async function marked<Result>(archive: string, run: () => Promise<Result>): Promise<Result> {
  const mark = stateFile(archive, STARTED);
  writeFileSync(mark, String(process.pid), { mode: 0o600 });
  return run().finally(() => rmSync(mark, { force: true }));
}

/** A background run that failed, unless some run has ended well since. */
export function backgroundFaults(archive: string, suggest: Suggest): Fault[] {
  if (!existsSync(archive)) return [];
  const sinceLastRun = (name: string): string | undefined => {
    const file = stateFile(archive, name);
    try {
      return statSync(file).mtime >= lastChecked(archive) ? readFileSync(file, 'utf8') : undefined;
    } catch {
      // There is none, or it belongs to another account, which is a fault of its own.
      return undefined;
    }
  };
  const pid = sinceLastRun(STARTED);
  const wasKilled = pid !== undefined && !isRunning(Number(pid));
  const cause = wasKilled ? 'It was killed, or ran out of memory.' : sinceLastRun(FAILED);
  if (cause === undefined) return [];
  return [
    {
      code: 'background-run-failed',
      problem: `A run in the background failed, so the latest turns may be missing. ${cause}`.trim(),
      remedy: `A run that ends well clears this: ${suggest('run')}`,
    },
  ];
}
