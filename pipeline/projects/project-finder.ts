import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { systemCode } from '../errors.js';
import type { Facts } from '../model.js';
import { below, lastSegment } from '../paths/logged-paths.js';
import { type Project, projectOf } from './projects.js';

/** Folders, and the folder that stands for each. */
export type FolderMap = ReadonlyMap<string, string>;

/** Tells which project a folder belongs to, through git worktrees and aliases. */
export class ProjectFinder {
  /** Each known worktree, and its main checkout. */
  readonly worktrees = new Map<string, string>();
  readonly #aliases: FolderMap;
  readonly #suffixes: readonly RegExp[];
  readonly #redact: (text: string) => string;
  readonly #seen = new Set<string>();

  /**
   * @param suffixes What agents add to a checkout's path to name a worktree of it. That still tells once it is gone.
   * @param aliases Moved or renamed folders, from the config file.
   * @param redact Folders are compared as they are stored, which is after this.
   */
  constructor(suffixes: readonly RegExp[], aliases: FolderMap = new Map(), redact = (text: string): string => text) {
    this.#aliases = new Map([...aliases].map(([old, now]) => [redact(old), redact(now)]));
    this.#suffixes = suffixes;
    this.#redact = redact;
  }

  /** Looks on the disk for a worktree that holds this folder. */
  lookAt(dir: string): void {
    if (this.#seen.has(dir)) return;
    this.#seen.add(dir);
    const worktree = worktreeAround(dir);
    if (worktree) this.worktrees.set(this.#redact(worktree.folder), this.#redact(worktree.checkout));
  }

  /** Like `projectAt`, for a folder that is in use now and may lie in a new worktree. */
  projectOnDisk(dir: string): Project & { readonly root: string } {
    this.lookAt(dir);
    return this.projectAt(dir);
  }

  /** Takes up a worktree that was seen earlier, unless the disk says otherwise now. */
  remember(folder: string, checkout: string): void {
    if (!this.worktrees.has(this.#redact(folder))) this.worktrees.set(this.#redact(folder), this.#redact(checkout));
  }

  projectOf(facts: Facts): Project {
    return facts.projectDir ? this.projectAt(facts.projectDir.value) : projectOf(facts);
  }

  projectAt(dir: string): Project & { readonly root: string } {
    let root = moved(dir, this.worktrees) ?? this.#suffixes.reduce((path, suffix) => path.replace(suffix, ''), dir);
    // A folder can have moved more than once.
    for (let moves = 0; moves < this.#aliases.size; moves++) root = moved(root, this.#aliases) ?? root;
    return { dir, root, name: lastSegment(root) };
  }
}

/** Where `dir` lies by the innermost entry that holds it. */
function moved(dir: string, folders: FolderMap): string | undefined {
  const [entry] = [...folders].filter(([old]) => below(old, dir) !== null).sort(([a], [b]) => b.length - a.length);
  if (!entry) return undefined;
  const [old, now] = entry;
  // A folder that was moved into a subfolder of itself has arrived once it lies there.
  if (below(old, now) !== null && below(now, dir) !== null) return undefined;
  return [now, below(old, dir)].filter(Boolean).join('/');
}

/** A path of another system means nothing here, and looking at a share would use the network. */
export function isLocalPath(path: string): boolean {
  return isAbsolute(path) && !/^[\\/]{2}|\0/.test(path);
}

function worktreeAround(dir: string): { folder: string; checkout: string } | undefined {
  if (!isLocalPath(dir)) return undefined;
  try {
    for (let folder = resolve(dir); folder !== dirname(folder); folder = dirname(folder)) {
      const git = statSync(join(folder, '.git'), { throwIfNoEntry: false });
      if (!git) continue;
      const checkout = git.isFile() ? checkoutOf(folder) : undefined;
      if (checkout !== undefined) return { folder, checkout };
    }
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
  }
  return undefined;
}

/** A worktree's `.git` file leads to `<repository>/worktrees/<name>`. A submodule's leads elsewhere. */
function checkoutOf(worktree: string): string | undefined {
  const target = /^gitdir: *(.*\S)/.exec(readFileSync(join(worktree, '.git'), 'utf8'))?.[1];
  const above = target && dirname(resolve(worktree, target));
  if (!above || basename(above) !== 'worktrees') return undefined;
  const repository = dirname(above);
  // A bare repository is `shop.git`, or by custom `shop/.bare`.
  return basename(repository).startsWith('.') ? dirname(repository) : repository.replace(/\.git$/, '');
}
