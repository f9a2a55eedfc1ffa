// A hook calls this when a turn ends, so it must load next to nothing.
import { type ChildProcess, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants, setPriority } from 'node:os';
import { parse } from 'node:path';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';

export interface RunRequest {
  readonly db?: string | undefined;
  readonly config?: string | undefined;
  /** For an agent with no hook at the end of a turn: the session whose turn has just begun, by the agent's own id. */
  readonly after?: { readonly source: string; readonly session: string } | undefined;
  /** For a caller that has loaded the rows itself. */
  readonly onlyEmbed?: boolean | undefined;
}

/** What the background process is given. `at` is in epoch milliseconds. */
export interface DatedRequest extends RunRequest {
  readonly at: number;
}

const PATH_VARIABLE = /^DEJA_(?:ETL_DB|ETL_MODELS|[A-Z]+_ROOT)$/;

/** Starts a process that brings the archive up to date, and returns at once. It holds nothing of the caller's. */
export function requestRun({ db, config, after, onlyEmbed }: RunRequest): void {
  // The process starts in another folder.
  const whole = (path: string | undefined): string | undefined => path && absolutePath(path);
  const variables = Object.entries(process.env).map(([key, text]) => [
    key,
    PATH_VARIABLE.test(key) ? whole(text) : text,
  ]);
  const request: DatedRequest = { db: whole(db), config: whole(config), after, onlyEmbed, at: Date.now() };
  const script = createRequire(import.meta.url).resolve('#background-process');
  const child = spawn(process.execPath, [script, JSON.stringify(request)], {
    cwd: parse(process.execPath).root,
    env: Object.fromEntries(variables),
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  lowerPriority(child);
}

/** For a process that has just been started. */
export function lowerPriority(child: ChildProcess): void {
  try {
    // Set from here, before it has threads: on Linux each has a priority of its own, which it inherits.
    if (child.pid !== undefined) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The caller's own priority is lower still, and has been inherited.
  }
}
