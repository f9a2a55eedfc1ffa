import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { systemCode } from '../../pipeline/errors.js';
import { renameFile } from '../../pipeline/paths/rename-file.js';
import { scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import { sync } from '../duckdb/publish/snapshot.js';
import { dataFiles, TABLES } from './layout.js';
import { MANIFESTS, manifestFile, type WrittenFile } from './manifest.js';

/** One archive's files in a shared folder. Files are made where no reader looks, and arrive whole, by rename. */
export class ExportFolder {
  readonly #root: string;
  readonly #name: string;
  readonly #drafts: string;

  private constructor(root: string, name: string, drafts: string) {
    this.#root = root;
    this.#name = name;
    this.#drafts = drafts;
  }

  /** Clears what a killed export left. The caller holds the lock. */
  static async use<Result>(
    root: string,
    name: string,
    work: (folder: ExportFolder) => Promise<Result>,
  ): Promise<Result> {
    const staging = stagingOf(root, name);
    await rm(staging, { recursive: true, force: true });
    await mkdir(staging, { recursive: true });
    // A copy of the archive has another lock, so each export gets its own folder for drafts.
    const drafts = scratchFolder(staging);
    try {
      return await work(new ExportFolder(root, name, drafts.folder));
    } finally {
      drafts.remove();
      await rm(staging, { recursive: true, force: true });
    }
  }

  /** Where to make `file`. The ending keeps it from a search for `*.parquet`. */
  draftOf(file: string): string {
    return join(this.#drafts, `${file.replaceAll('/', '_')}.draft`);
  }

  async measureDraft(file: string): Promise<Omit<WrittenFile, 'rows'>> {
    return { bytes: statSync(this.draftOf(file)).size, sha256: await checksum(this.draftOf(file)) };
  }

  async publish(file: string): Promise<void> {
    const path = join(this.#root, file);
    await sync(this.draftOf(file), 'r+');
    await mkdir(dirname(path), { recursive: true });
    await renameFile(this.draftOf(file), path);
  }

  /** Whether a file is as the manifest says. It is read only if something has touched it since the manifest was written. */
  async holds(file: string, { bytes, sha256 }: WrittenFile): Promise<boolean> {
    const path = join(this.#root, file);
    const found = statSync(path, { throwIfNoEntry: false });
    if (found?.size !== bytes) return false;
    const recorded = statSync(join(this.#root, manifestFile(this.#name)));
    return found.mtimeMs < recorded.mtimeMs || (await checksum(path)) === sha256;
  }

  async textOf(file: string): Promise<string | undefined> {
    const path = join(this.#root, file);
    return existsSync(path) ? readFile(path, 'utf8') : undefined;
  }

  /** A file that already says this is left alone, which gives a sync tool nothing to do. */
  async putText(file: string, text: string): Promise<void> {
    if ((await this.textOf(file)) === text) return;
    await writeFile(this.draftOf(file), text);
    await this.publish(file);
  }

  /** Removes an archive's data files, but for those in `keep`. Returns how many went. */
  async prune(keep: ReadonlySet<string>, name: string = this.#name): Promise<number> {
    const stale = TABLES.flatMap((table) => dataFiles(this.#root, table, name)).filter((file) => !keep.has(file));
    for (const file of stale) {
      const path = join(this.#root, file);
      await rm(path);
      await removeIfEmpty(dirname(path));
      await removeIfEmpty(dirname(dirname(path)));
    }
    return stale.length;
  }

  /** Drops the files of a former name. Its manifest moves last and in one step, so a kill cannot lose the selection. */
  async retire(formerName: string, hasManifest: boolean): Promise<number> {
    const removed = await this.prune(new Set(), formerName);
    if (formerName.toLowerCase() !== this.#name.toLowerCase()) {
      await rm(stagingOf(this.#root, formerName), { recursive: true, force: true });
    }
    const manifest = join(this.#root, manifestFile(formerName));
    await (hasManifest ? rm(manifest) : renameFile(manifest, join(this.#root, manifestFile(this.#name))));
    return removed;
  }
}

async function checksum(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

function stagingOf(root: string, name: string): string {
  return join(root, MANIFESTS, `.${name}.staging`);
}

async function removeIfEmpty(folder: string): Promise<void> {
  await rmdir(folder).catch((error) => {
    if (systemCode(error) !== 'ENOTEMPTY') throw error;
  });
}
