import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { currentEnvironment } from '../../library/settings/environment.js';
import { junieHome } from '../../sources/junie/home.js';

/** The two folders that wiring is written under. */
export interface Homes {
  readonly user: string;
  readonly junie: string;
}

export function currentHomes(): Homes {
  return { user: homedir(), junie: resolve(junieHome(currentEnvironment())) };
}
