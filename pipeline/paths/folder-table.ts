import { folderKey } from './logged-paths.js';

/** A value for each of some folders. A look-up costs the depth of a path, however many folders there are. */
export class FolderTable<Value> {
  readonly #entries = new Map<string, readonly [string, Value]>();

  constructor(entries: Iterable<readonly [string, Value]> = []) {
    for (const [folder, value] of entries) this.set(folder, value);
  }

  get size(): number {
    return this.#entries.size;
  }

  get(folder: string): Value | undefined {
    return this.#entries.get(folderKey(folder))?.[1];
  }

  /** A folder keeps the spelling that it was first given in. */
  set(folder: string, value: Value): void {
    const key = folderKey(folder);
    this.#entries.set(key, [this.#entries.get(key)?.[0] ?? folder, value]);
  }

  /** The entries for `path` and for the folders that hold it, the innermost first. */
  around(path: string): (readonly [string, Value])[] {
    if (this.size === 0) return [];
    const key = folderKey(path);
    const found = [];
    for (let end = key.indexOf('/'); end >= 0; end = key.indexOf('/', end + 1)) {
      const entry = this.#entries.get(key.slice(0, end + 1));
      if (entry) found.unshift(entry);
    }
    return found;
  }

  [Symbol.iterator](): Iterator<readonly [string, Value]> {
    return this.#entries.values();
  }
}
