import { type FSWatcher, readFileSync, watch } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { systemCode } from '../../pipeline/errors.js';
import type { LookedAt } from '../../sources/io/files.js';

/** These systems watch a tree with one handle, and are slow with thousands. On Linux, Node would watch every file in it. */
const WATCHES_TREES = process.platform === 'darwin' || process.platform === 'win32';

/** Tells when a listing of the stores may come out otherwise. It can miss a change, as on a network drive. */
export class LogWatch {
  readonly #onChange: () => void;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #most = mostWatches();
  #lookedAt: LookedAt = { files: new Set(), folders: new Set() };

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /**
   * Watches what a listing of these roots has looked at, and nothing else that agents keep there.
   * Returns whether a watch is new: what changed between the listing and its start has been missed.
   */
  cover(roots: readonly string[], lookedAt: LookedAt): boolean {
    this.#lookedAt = lookedAt;
    const { files, folders } = lookedAt;
    const isInRoot = (path: string): boolean => roots.some((root) => (path + sep).startsWith(root + sep));
    // A store lists its oldest first. If there are too few watches, it is those that go without.
    const near = [...[...files].map(dirname), ...[...folders].map(dirname).filter(isInRoot), ...folders].reverse();
    const all = WATCHES_TREES ? roots : [...new Set([...roots, ...near])];
    const wanted = new Set(all.slice(0, this.#most));
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#drop(folder);
    const before = this.#watchers.size;
    for (const folder of wanted) if (!this.#watchers.has(folder)) this.#add(folder);
    return this.#watchers.size > before;
  }

  #add(folder: string): void {
    try {
      const watcher = watch(folder, { recursive: WATCHES_TREES }, (event, name) => this.#hear(folder, event, name));
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#drop(folder)),
      );
    } catch (error) {
      // It is not there, we may not see it, or the system has no watches left.
      if (!systemCode(error)) throw error;
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  #hear(folder: string, event: string, name: string | null): void {
    const { files, folders } = this.#lookedAt;
    const path = join(folder, name ?? '');
    const cameOrWent = event === 'rename';
    // A watch stays with a folder that is removed, and not with the one that takes its name.
    if (cameOrWent && name !== null) this.#drop(path);
    if (cameOrWent && name === basename(folder)) this.#drop(folder);
    if (name === null || files.has(path) || (cameOrWent && (folders.has(path) || folders.has(dirname(path))))) {
      this.#onChange();
    }
  }
}

/** Linux limits the watches of an account, and an IDE needs its share. */
function mostWatches(): number {
  try {
    return Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) >> 1;
  } catch {
    return 1000;
  }
}
