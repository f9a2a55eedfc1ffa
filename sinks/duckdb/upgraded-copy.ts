import { IndexWriter } from './index/index-writer.js';
import { readMeta } from './meta.js';
import { Snapshot } from './snapshot.js';
import { upgrade } from './upgrade.js';

/** Copies an archive into `folder`, brings the copy up to date, and returns its path. */
export async function upgradedCopy(archive: string, folder: string): Promise<string> {
  const snapshot = await Snapshot.stage(archive, folder);
  try {
    const meta = await readMeta(snapshot.db, archive);
    await upgrade(snapshot.db, meta);
    const index = await IndexWriter.open(snapshot.db, meta.index_version);
    await index.finish().finally(() => index.close());
    return await snapshot.seal();
  } catch (error) {
    await snapshot.discard();
    throw error;
  }
}
