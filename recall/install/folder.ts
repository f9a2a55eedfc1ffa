import { join, resolve } from 'node:path';
import type { Environment } from '../../sources/source.js';
import { configFolder } from '../../sources/system-folders.js';

/** Where `install` keeps the files that belong to no agent or scheduler. */
export function installFolder(env: Environment): string {
  // On macOS, the folder of that name under Application Support is the archive's, and has a stricter mode.
  return resolve(env.platform === 'darwin' ? join(env.home, 'Library', 'Preferences') : configFolder(env), 'deja-etl');
}
