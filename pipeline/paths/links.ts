import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { systemCode } from '../errors.js';
import { slashed } from './logged-paths.js';
import { isLink, realPath } from './real-path.js';

const LONGEST_PATH = 4096;

/** A logged path as this machine can open it. One of another system means nothing here, and a share would use the network. */
export function localPath(logged: string): string | undefined {
  if (logged.length > LONGEST_PATH) return undefined;
  const path = process.platform === 'win32' ? slashed(logged) : logged;
  return isAbsolute(path) && !/^[\\/]{2}|\0/.test(path) ? resolve(path) : undefined;
}

/** Follows the symbolic links in paths, which need not exist. The disk is asked once about each folder. */
export class Links {
  readonly #real = new Map<string, string>();

  /** The path, and after it where it leads, if that is elsewhere. */
  spellingsOf(logged: string): string[] {
    const path = localPath(logged);
    const real = path && this.#follow(path);
    return real && real !== path ? [logged, real] : [logged];
  }

  #follow(path: string): string {
    const unknown: string[] = [];
    let above = path;
    for (; !this.#real.has(above) && dirname(above) !== above; above = dirname(above)) unknown.push(above);
    let real = this.#real.get(above) ?? above;
    for (const folder of unknown.reverse()) {
      real = targetOf(join(real, basename(folder)));
      this.#real.set(folder, real);
    }
    return real;
  }
}

/** A loop of links, or a folder that may not be read, leads nowhere else. */
function targetOf(path: string): string {
  try {
    return isLink(path) ? realPath(path) : path;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return path;
  }
}
