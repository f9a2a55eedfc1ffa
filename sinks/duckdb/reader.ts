import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { openPublished, type Published, type ReadOptions } from './published.js';
import { isUpToDate } from './up-to-date.js';

/** Opens an archive as this release would have written it. One of an earlier release is upgraded in a temporary copy. */
export async function openReader(path: string, options: ReadOptions = {}): Promise<Published> {
  const published = await openPublished(path, options);
  if (!published)
    throw new UserError(`There is no archive at ${path}. Run \`deja-etl run\` first, or name one with --db.`);
  if (isUpToDate(published.meta)) return published;
  published.close();

  const folder = mkdtempSync(join(tmpdir(), 'deja-etl-'));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  try {
    const { upgradedCopy } = await import('./upgraded-copy.js');
    const copy = await openReader(await upgradedCopy(path, folder), options);
    return {
      ...copy,
      path,
      close() {
        copy.close();
        remove();
      },
    };
  } catch (error) {
    remove();
    throw error;
  }
}
