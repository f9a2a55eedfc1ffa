import { join } from 'node:path';
import type { Environment } from './source.js';

/** Where the system has desktop programs keep their settings. */
export function configFolder({ home, platform, variables }: Environment): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return variables.APPDATA || join(home, 'AppData', 'Roaming');
  return variables.XDG_CONFIG_HOME || join(home, '.config');
}

/** Where it has them keep their caches. */
export function cacheFolder({ home, platform, variables }: Environment): string {
  if (platform === 'darwin') return join(home, 'Library', 'Caches');
  if (platform === 'win32') return variables.LOCALAPPDATA || join(home, 'AppData', 'Local');
  return variables.XDG_CACHE_HOME || join(home, '.cache');
}
