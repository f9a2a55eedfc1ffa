import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isAbsolute } from './logged-paths.js';

/** A path as a person typed it, where no shell may have expanded its `~`. */
export function absolutePath(path: string, base = '.'): string {
  return resolve(base, /^~($|[\\/])/.test(path) ? homedir() + path.slice(1) : path);
}

/** A project's name stays a name, and a folder becomes absolute. One from another system stays as it is. */
export function projectSelector(project: string, base = '.'): string {
  return !isAbsolute(project) && /^(\.\.?|~)$|[\\/]/.test(project) ? absolutePath(project, base) : project;
}
