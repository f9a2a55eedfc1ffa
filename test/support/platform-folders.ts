import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type envPaths from 'env-paths';

/** The home that `env-paths` sees when it is imported, which is the only time that it looks. Nothing is there. */
export const HOME_ON_IMPORT = join(tmpdir(), 'deja-etl-no-home');

/** A test process serves many homes, so this gives the same folders below the home and the variables of the moment. */
export function followingHome(original: typeof envPaths): typeof envPaths {
  return (...args) =>
    new Proxy(original(...args), {
      get(_, kind: keyof ReturnType<typeof envPaths>) {
        return original(...args)[kind]?.replace(HOME_ON_IMPORT, () => homedir());
      },
    });
}
