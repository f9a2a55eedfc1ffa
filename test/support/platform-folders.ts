import { homedir } from 'node:os';
import type envPaths from 'env-paths';

/**
 * `env-paths` reads the home folder once, on import, and a test process serves many homes.
 * This gives the same folders below the home and the variables of the moment.
 */
export function followingHome(original: typeof envPaths): typeof envPaths {
  const homeOnImport = homedir();
  return (...args) =>
    new Proxy(original(...args), {
      get(_, kind: keyof ReturnType<typeof envPaths>) {
        return original(...args)[kind]?.replace(homeOnImport, () => homedir());
      },
    });
}
