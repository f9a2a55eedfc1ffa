import { posix } from 'node:path';

// Logged paths may come from another operating system than the one we run on, so `node:path` alone will not do.

const WINDOWS_ROOT = /^(?:[A-Za-z]:(?:\/|$)|\/\/)/;

/** With `/`, and without the prefix of a verbatim Windows path or of a device path. */
export function slashed(path: string): string {
  const text = path.replaceAll('\\', '/');
  return text.startsWith('//?/') || text.startsWith('//./') ? text.slice(4).replace(/^UNC\//i, '//') : text;
}

export function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:)?[\\/]/.test(path);
}

export function isOnWindows(path: string): boolean {
  return WINDOWS_ROOT.test(slashed(path));
}

/** The same for every spelling of one folder. */
export function folderKey(folder: string): string {
  const tidy = posix.normalize(`${slashed(folder)}/`);
  return isOnWindows(folder) ? tidy.toLowerCase() : tidy;
}

/** The home folder that holds a path, where that is in the usual place. */
export function homeOf(path: string): string | undefined {
  return /^(?:(?:[a-z]:|\/mnt\/[a-z]|\/var)?\/(?:home|users)\/[^/]+|\/root(?=\/|$))/i.exec(slashed(path))?.[0];
}

export function lastSegment(path: string): string {
  return posix.basename(slashed(path)) || path;
}

/** The rest of `path` below `folder`: empty for the folder itself, null if it lies elsewhere. */
export function below(folder: string, path: string): string | null {
  const base = folderKey(folder);
  const full = posix.normalize(`${slashed(path)}/`);
  const front = full.slice(0, base.length);
  const inside = (isOnWindows(folder) ? front.toLowerCase() : front) === base;
  return inside ? full.slice(base.length, -1) : null;
}

/** Relative to the project, with `/`, when the file is inside it; otherwise as logged. */
export function projectPath(path: string, projectDir: string | null): string {
  if (isAbsolute(path)) return (projectDir !== null && below(projectDir, path)) || path;
  if (path.includes('://')) return path;
  const tidy = posix.normalize(slashed(path));
  return tidy.startsWith('../') ? path : tidy;
}

/** The path in a `file://` URL as an IDE writes it, with no percent-encoding. Other text stays as it is. */
export function withoutFileScheme(url: string): string {
  return url.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, '');
}
