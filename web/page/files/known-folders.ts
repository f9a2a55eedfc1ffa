// The repositories that the person has named, so that each has to be named only once.
const KEY = 'repositories';
const MOST = 12;

/** One on each line, latest first. */
export function knownFolders(): string {
  return localStorage.getItem(KEY) ?? '';
}

export function rememberFolder(folder: string): void {
  const folders = new Set([folder, ...knownFolders().split('\n').filter(Boolean)]);
  localStorage.setItem(KEY, [...folders].slice(0, MOST).join('\n'));
}
