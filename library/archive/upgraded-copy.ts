import { join } from 'node:path';
import { IndexWriter } from '../../search/index/index-writer.js';
import { withEnoughMemory } from '../../sinks/duckdb/memory-limits.js';
import { Snapshot } from '../../sinks/duckdb/publish/snapshot.js';
import { readMeta } from '../../sinks/duckdb/schema/meta.js';
import { upgrade } from '../../sinks/duckdb/schema/upgrade.js';

/** Copies an archive into `folder`, brings the copy up to date, and returns its path. */
export function upgradedCopy(archive: string, folder: string, withIndex: boolean): Promise<string> {
  // A failed attempt removes its own folder, and `folder` must stay ours: it lies where others can make one.
  return withEnoughMemory(async (limit) =>
    upgraded(await Snapshot.stage(archive, join(folder, 'copy'), limit), archive, withIndex),
  );
}

async function upgraded(snapshot: Snapshot, archive: string, withIndex: boolean): Promise<string> {
  try {
    const meta = await readMeta(snapshot.db, archive);
    await upgrade(snapshot.db, meta);
    if (withIndex) {
      const index = await IndexWriter.open(snapshot.db, meta.index_version);
      await index.finish().finally(() => index.close());
    }
    return await snapshot.seal();
  } catch (error) {
    await snapshot.discard();
    throw error;
  }
}
