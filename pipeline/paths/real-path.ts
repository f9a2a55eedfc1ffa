import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** `realpath` for a path that may not exist yet, such as a link into a dotfiles folder made ahead of its file. */
export function realPath(path: string): string {
  if (statSync(path, { throwIfNoEntry: false }) || dirname(path) === path) return realpathSync.native(path);
  const folder = realPath(dirname(path));
  return isLink(path) ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}
