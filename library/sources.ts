import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Reader } from '../pipeline/ports.js';
import { JUNIE_ROOT_VARIABLE, junieHome } from './junie-home.js';

/** A source, and the ways to say where its store is. */
export interface SourceEntry {
  /** The `name` of the source, which is loaded only by the commands that read a store. */
  readonly name: string;
  load(): Promise<Reader>;
  /** Names its roots in the options and in the config file. */
  readonly key: 'junieRoots' | 'jetbrainsRoots';
  readonly variable: string;
  defaultRoots(): string[];
}

export const SOURCES: readonly SourceEntry[] = [
  {
    name: 'junie',
    load: async () => (await import('../sources/junie/source.js')).junie,
    key: 'junieRoots',
    variable: JUNIE_ROOT_VARIABLE,
    defaultRoots: () => [join(junieHome(), 'sessions')],
  },
  {
    name: 'jetbrains',
    load: async () => (await import('../sources/jetbrains/source.js')).jetbrains,
    key: 'jetbrainsRoots',
    variable: 'DEJA_JETBRAINS_ROOT',
    // Android Studio keeps the same files under its own vendor's name.
    defaultRoots: () => ['JetBrains', 'Google'].map((vendor) => join(ideConfigFolder(), vendor)),
  },
];

function ideConfigFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}
