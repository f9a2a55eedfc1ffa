import { rmSync, statSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import { blameScratch, clearAbandoned, scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import type { Published, ReadOptions } from '../../sinks/duckdb/publish/published.js';
import { FOR_READING, isCurrent } from '../write/derivations.js';
import { openExisting } from './existing.js';

export interface ReaderOptions extends ReadOptions {
  /** For a reader that never searches. It saves most of an upgrade, and reads no text that may be damaged. */
  readonly viewsOnly?: boolean;
  /** For a hook, which has time to upgrade a copy only of a small archive. */
  readonly inHaste?: boolean;
}

/** A copy of this size is upgraded in about a second. */
const QUICK_UPGRADE_BYTES = 4_000_000;

/** Opens an archive as this release would have written it. One of an earlier release is upgraded in a temporary copy. */
export async function openReader(path: string, options: ReaderOptions = {}): Promise<Published> {
  return upToDate(await openExisting(path, options), options);
}

/** `published` itself if this release can read it, or else an upgraded copy in its place. */
export async function upToDate(published: Published, options: ReaderOptions = {}): Promise<Published> {
  const { path } = published;
  const needed = options.viewsOnly ? [] : FOR_READING;
  if (isCurrent(published.meta, needed)) return published;
  published.close();
  if (options.inHaste && statSync(path).size > QUICK_UPGRADE_BYTES) {
    throw new UserError('the archive needs a `deja-etl run` of this release.');
  }

  clearAbandoned();
  const { folder, remove } = scratchFolder();
  try {
    const { upgradedCopy } = await import('./upgraded-copy.js');
    const file = await upgradedCopy(path, folder, needed);
    const copy = await openReader(file, options);
    // Without a name, not even a power cut leaves it behind. Windows keeps an open file.
    if (process.platform !== 'win32') rmSync(file);
    return {
      ...copy,
      path,
      isCopy: true,
      close() {
        copy.close();
        remove();
      },
    };
  } catch (error) {
    remove();
    throw blameScratch(error);
  }
}
