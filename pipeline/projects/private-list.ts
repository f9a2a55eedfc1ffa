import { FolderTable } from '../paths/folder-table.js';
import { Links } from '../paths/links.js';
import { folderKey, isAbsolute, lastSegment, slashed } from '../paths/logged-paths.js';
import { foldersOnPath, type Project } from './projects.js';
import { readWorktreePath } from './worktree-paths.js';

/** Most disks ignore letter case, so the lists that keep a project private do too. */
export function folded(text: string): string {
  return text.normalize().toLowerCase();
}

/** The same also for the names that Windows and WSL give to each other's folders. */
function placeOf(folder: string): string {
  const path = slashed(folded(folder)).replace(/^\/\/wsl(?:\$|\.localhost)\/[^/]+/, '');
  return folderKey(path.replace(/^\/mnt\/([a-z])(?=\/|$)/, '$1:'));
}

/** The entries of `exclude` or `noRecall`. They cover more than a filter selects: also what only may be listed. */
export class PrivateList {
  readonly #names = new Set<string>();
  readonly #folders = new FolderTable<true>();
  /** The listed folders and those above them, by their names. */
  readonly #places = new Map<string, Set<string>>();

  constructor(entries: readonly string[]) {
    for (const entry of entries) {
      if (isAbsolute(entry)) this.#addFolder(placeOf(entry));
      else this.#names.add(folded(entry));
    }
  }

  covers({ dir, root, name, names }: Project): boolean {
    if (dir === null) return name !== null && this.#mayHold(name, []);
    if (this.holds(dir) || (root !== null && root !== dir && this.holds(root))) return true;
    const worktree = readWorktreePath(dir);
    if (!worktree) return false;
    const { inner, slashes } = worktree;
    const subfolders = slashes ? [...inner.map((_, start) => inner.slice(start)), []] : [inner];
    const checkouts = [root ?? [], worktree.names.length > 0 ? [] : worktree.checkout].flat();
    return subfolders.some(
      (subfolder) =>
        checkouts.some((checkout) => this.holds([checkout, ...subfolder].join('/'))) ||
        (names ?? worktree.names).some((repo) => this.#mayHold(repo, subfolder)),
    );
  }

  /** Whether a folder is a listed one, has a listed name, or lies in one that does. */
  holds(folder: string): boolean {
    const place = placeOf(folder);
    if (this.#folders.around(place).length > 0) return true;
    return this.#names.size > 0 && foldersOnPath(place).some(({ name }) => this.#names.has(name));
  }

  /** A checkout that is known only by name may be any folder of that name in an entry's path. */
  #mayHold(checkout: string, subfolder: readonly string[]): boolean {
    const places = [...(this.#places.get(folded(checkout)) ?? [])];
    return this.#names.has(folded(checkout)) || places.some((place) => this.holds([place, ...subfolder].join('/')));
  }

  #addFolder(place: string): void {
    this.#folders.set(place, true);
    for (let end = place.indexOf('/', 1); end >= 0; end = place.indexOf('/', end + 1)) {
      const folder = place.slice(0, end);
      const name = lastSegment(folder);
      this.#places.set(name, (this.#places.get(name) ?? new Set<string>()).add(folder));
    }
  }
}

/** The projects that a list does not cover. A worktree that is known only by name goes with any project of that name. */
export function unlisted<P extends Project>(projects: readonly P[], entries: readonly string[]): P[] {
  if (entries.length === 0) return [...projects];
  const [list, links] = [new PrivateList(entries), new Links()];
  const leadsIn = (folder: string | null): boolean =>
    folder !== null && links.spellingsOf(folder).some((path, at) => at > 0 && list.holds(path));
  const listed = new Set(projects.filter((one) => list.covers(one) || leadsIn(one.dir) || leadsIn(one.root)));
  const names = new Set([...listed].flatMap(({ name }) => (name === null ? [] : folded(name))));
  const mayBeListed = ({ dir }: P): boolean =>
    names.size > 0 && dir !== null && (readWorktreePath(dir)?.names ?? []).some((name) => names.has(folded(name)));
  return projects.filter((project) => !listed.has(project) && !mayBeListed(project));
}
