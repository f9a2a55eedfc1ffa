import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { systemCode } from '../errors.js';
import type { Facts } from '../model.js';
import { FolderTable } from '../paths/folder-table.js';
import { Links, localPath } from '../paths/links.js';
import { below, lastSegment, slashed } from '../paths/logged-paths.js';
import { Aliases } from './aliases.js';
import { foldersOf, withFolders } from './folders.js';
import { folded, PrivateList } from './private-list.js';
import { type Project, projectOf } from './projects.js';
import { readWorktreePath } from './worktree-paths.js';

/** Folders, and the folder that stands for each. */
export type FolderMap = ReadonlyMap<string, string>;

export interface FoundProject extends Project {
  readonly root: string;
  /** `root` before aliases. */
  readonly checkout: string;
  readonly names: readonly string[];
}

/** Tells which project a folder belongs to, through git worktrees and aliases. */
export class ProjectFinder {
  /** Each known worktree, and its main checkout. */
  readonly worktrees = new FolderTable<string>();
  /** Folders of excluded projects whose names the entries of `exclude` do not give. */
  readonly excludedFolders = new Set<string>();
  readonly aliases: Aliases;
  readonly #suffixes: readonly RegExp[];
  readonly #redact: (text: string) => string;
  readonly #seen = new Set<string>();
  readonly #links = new Links();
  /** For each entry of a list, what it covers. */
  readonly #lists = new Map<string, PrivateList>();
  readonly #onDisk = new FolderTable<string>();
  /** The folders that an excluded project lies in, and those of aliases, by their names. */
  readonly #byName = new Map<string, Set<string>>();

  /**
   * @param suffixes What agents add to a checkout's path to name a worktree of it. That still tells once it is gone.
   * @param aliases Moved or renamed folders, from the config file.
   * @param redact Folders are compared as they are stored, which is after this.
   */
  constructor(suffixes: readonly RegExp[], aliases: FolderMap = new Map(), redact = (text: string): string => text) {
    this.aliases = new Aliases(aliases, redact);
    this.#suffixes = suffixes;
    this.#redact = redact;
    for (const folder of this.aliases.oldFolders) this.#noteNames(folder);
  }

  /** Looks on the disk for a worktree that holds this folder. */
  lookAt(dir: string): void {
    if (this.#seen.has(dir)) return;
    this.#seen.add(dir);
    const worktree = worktreeAround(dir);
    if (!worktree) return;
    for (const table of [this.worktrees, this.#onDisk]) {
      table.set(this.#redact(worktree.folder), this.#redact(worktree.checkout));
    }
  }

  /**
   * Looks at a session's folders, and adds the places that they stand for: where links lead, and the checkouts of
   * worktrees that it visited. Both may be gone when a list is next compared with it.
   */
  survey(facts: Facts): Facts {
    const folders = foldersOf(facts).flatMap((folder) => this.#links.spellingsOf(folder));
    for (const folder of folders) this.lookAt(folder);
    const visited = folders.filter((folder) => folder !== facts.projectDir?.value);
    const checkouts = visited.map((folder) => this.projectAt(this.#redact(folder)).checkout);
    return visited.length === 0 ? facts : withFolders(facts, [...visited, ...checkouts]);
  }

  /**
   * For a folder that is in use now and may lie in a new worktree. `root` selects the project, so it is a name where
   * the checkout's place is not known.
   */
  projectOnDisk(dir: string): FoundProject {
    this.lookAt(dir);
    const project = this.projectIn(dir);
    return { ...project, root: project.names[0] ?? project.root };
  }

  /**
   * Takes up a worktree that was seen earlier, unless the disk says otherwise now. A folder that is its own checkout
   * is one of `excludedFolders`.
   */
  remember(storedFolder: string, checkout: string): void {
    const folder = this.#redact(storedFolder);
    if (storedFolder === checkout) this.#noteExcluded(folder);
    else if (this.worktrees.get(folder) === undefined) this.worktrees.set(folder, this.#redact(checkout));
  }

  /** Also takes up what the store says of the session's worktree. */
  projectOf(facts: Facts): Project {
    const [dir, checkout] = [facts.projectDir?.value, facts.checkout?.value];
    if (dir === undefined) return projectOf(facts);
    const isWorktree = checkout !== undefined && below(dir, checkout) === null;
    if (isWorktree && this.#onDisk.around(dir).length === 0) this.worktrees.set(dir, checkout);
    return this.projectIn(dir);
  }

  /** The project of a session that ran in `dir`. A path cannot tell a subfolder from a name with slashes, so both go. */
  projectIn(dir: string): FoundProject {
    return this.#find(dir, false);
  }

  /** Its `root` is the same file or folder in the main checkout. */
  projectAt(path: string): FoundProject {
    return this.#find(path, true);
  }

  /** Lets `entriesFor` know of a project that lies inside an excluded folder, for the worktrees that bear its name. */
  noteIfExcluded({ root, names = [] }: Project, exclude: readonly string[]): void {
    if (root === null || names.length > 0) return;
    const above = slashed(root).replace(/\/[^/]+\/?$/, '');
    if (exclude.some((entry) => this.#listOf(entry).holds(above))) this.#noteExcluded(root);
  }

  /** The entries of `exclude` or `noRecall` that a project may fall under, or any of these other folders. */
  entriesFor(project: Project, entries: readonly string[], otherFolders: readonly string[] = []): string[] {
    if (entries.length === 0) return [];
    const folders = [project.dir ?? [], project.root ?? [], otherFolders].flat();
    const targets = folders.flatMap((folder) => this.#links.spellingsOf(folder).slice(1));
    for (const target of targets) this.lookAt(target);
    const others = [...new Set([...otherFolders, ...targets.map(this.#redact)])];
    const projects = [project, ...others.map((folder) => this.projectIn(folder))];
    return entries.filter((entry) => projects.some((one) => this.#mayFallUnder(one, entry)));
  }

  #mayFallUnder(project: Project, entry: string): boolean {
    const list = this.#listOf(entry);
    if (list.covers(project)) return true;
    const names = project.dir === null && project.name !== null ? [project.name] : (project.names ?? []);
    return names.some((name) => this.#placesOf(name, entry).some((place) => list.covers(this.projectIn(place))));
  }

  #listOf(entry: string): PrivateList {
    const list =
      this.#lists.get(entry) ??
      new PrivateList(this.#links.spellingsOf(entry).flatMap((spelling) => [spelling, this.#redact(spelling)]));
    this.#lists.set(entry, list);
    return list;
  }

  #find(dir: string, keepsInner: boolean): FoundProject {
    const [known] = this.worktrees.around(dir);
    const start = known ? [known[1], below(known[0], dir)].filter(Boolean).join('/') : dir;
    // An alias of a worktree itself overrules what its path suggests.
    const own = readWorktreePath(start);
    const moved = this.aliases.follow(start, own?.names.length ? own.checkout : undefined);
    const worktree = moved === start ? own : readWorktreePath(moved);
    const inCheckout = worktree ? [worktree.checkout, ...(keepsInner ? worktree.inner : [])].join('/') : moved;
    const plain = this.#suffixes.reduce((path, suffix) => path.replace(suffix, ''), inCheckout);
    const root = plain === moved ? moved : this.aliases.follow(plain);
    const names = (root === plain && worktree?.names) || [];
    return { dir, root, name: lastSegment(root), checkout: plain === moved ? start : plain, names };
  }

  /** Where a checkout of this name is known to be, or lies on the disk just below an entry. */
  #placesOf(name: string, entry: string): string[] {
    const child = join(entry, name);
    return [...(this.#byName.get(folded(name)) ?? []), ...(localPath(child) && existsSync(child) ? [child] : [])];
  }

  #noteExcluded(folder: string): void {
    if (!this.excludedFolders.has(folder)) this.#noteNames(folder);
    this.excludedFolders.add(folder);
  }

  /** A session may have run in a subfolder, so any folder above can be the checkout. */
  #noteNames(folder: string): void {
    const segments = slashed(folder).split('/');
    for (const [depth, segment] of segments.entries()) {
      const places = this.#byName.get(folded(segment)) ?? new Set();
      this.#byName.set(folded(segment), places.add(segments.slice(0, depth + 1).join('/')));
    }
  }
}

function worktreeAround(dir: string): { folder: string; checkout: string } | undefined {
  const start = localPath(dir);
  if (start === undefined) return undefined;
  try {
    for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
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
