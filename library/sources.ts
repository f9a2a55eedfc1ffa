import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Source } from '../pipeline/ports.js';
import { jetbrains } from '../sources/jetbrains/source.js';
import { junie } from '../sources/junie/source.js';

/** A source, and the ways to say where its store is. */
export interface SourceEntry {
  readonly source: Source;
  /** Names its roots in the options and in the config file. */
  readonly key: 'junieRoots' | 'jetbrainsRoots';
  readonly variable: string;
  defaultRoots(): string[];
}

export const SOURCES: readonly SourceEntry[] = [
  {
    source: junie,
    key: 'junieRoots',
    variable: 'DEJA_JUNIE_ROOT',
    defaultRoots: () => [join(junieHome(), 'sessions')],
  },
  {
    source: jetbrains,
    key: 'jetbrainsRoots',
    variable: 'DEJA_JETBRAINS_ROOT',
    // Android Studio keeps the same files under its own vendor's name.
    defaultRoots: () => ['JetBrains', 'Google'].map((vendor) => join(ideConfigFolder(), vendor)),
  },
];

export function junieHome(): string {
  return process.env.JUNIE_HOME || join(accountHome(), '.junie');
}

/** Junie runs on the JVM, whose `user.home` comes from the account, not from `$HOME`. */
function accountHome(): string {
  try {
    return userInfo().homedir;
  } catch {
    // A container can run under a user id that has no account. The JVM then takes `$HOME` too.
    return homedir();
  }
}

function ideConfigFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}
