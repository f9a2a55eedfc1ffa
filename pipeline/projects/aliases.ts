import { FolderTable } from '../paths/folder-table.js';
import { below } from '../paths/logged-paths.js';

interface Alias {
  /** As the settings have it. */
  readonly key: string;
  readonly now: string;
  /** The key ends in `/*`: each folder in it stands for `now`. */
  readonly each: boolean;
}

const EACH = /(?<=[\\/])\*[\\/]?$/;

/** The config file's `projectAliases`. */
export class Aliases {
  /** The keys that a path has met. */
  readonly used = new Set<string>();
  readonly #byFolder = new FolderTable<Alias[]>();
  readonly #count: number;

  constructor(aliases: ReadonlyMap<string, string>, redact: (text: string) => string) {
    this.#count = aliases.size;
    for (const [key, now] of aliases) {
      const folder = redact(key.replace(EACH, ''));
      const alias = { key, now: redact(now), each: EACH.test(key) };
      const others = this.#byFolder.get(folder) ?? [];
      this.#byFolder.set(folder, alias.each ? [alias, ...others] : [...others, alias]);
    }
  }

  get oldFolders(): string[] {
    return [...this.#byFolder].map(([folder]) => folder);
  }

  /**
   * Where a path lies today. A folder can have moved more than once.
   *
   * @param standIn A folder whose own alias is for a checkout, and not for the worktrees in it.
   */
  follow(path: string, standIn?: string): string {
    let place = path;
    for (let moves = 0; moves < this.#count; moves++) {
      const next = this.#moved(place, standIn);
      if (next === undefined) break;
      place = next;
    }
    return place;
  }

  /** By the innermost alias that holds it. */
  #moved(path: string, standIn: string | undefined): string | undefined {
    for (const [old, aliases] of this.#byFolder.around(path)) {
      const rest = below(old, path) ?? '';
      const alias = aliases.find(({ each }) =>
        each ? rest !== '' : standIn === undefined || below(old, standIn) !== '',
      );
      if (!alias) continue;
      this.used.add(alias.key);
      // A folder that was moved into a subfolder of itself has arrived once it lies there.
      if (below(old, alias.now) !== null && below(alias.now, path) !== null) return undefined;
      return [alias.now, ...rest.split('/').slice(alias.each ? 1 : 0)].filter(Boolean).join('/');
    }
    return undefined;
  }
}
