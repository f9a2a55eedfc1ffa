import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { withEnoughMemory } from '../../sinks/duckdb/memory-limits.js';
import { Snapshot } from '../../sinks/duckdb/publish/snapshot.js';
import { readMeta } from '../../sinks/duckdb/schema/meta.js';
import { upgradeSchema } from '../../sinks/duckdb/schema/upgrade.js';
import type { Derivation } from '../write/derivations.js';
import { withDerivations } from '../write/derive.js';

/** Copies an archive into `folder`, brings these derivations of the copy up to date, and returns its path. */
export function upgradedCopy(archive: string, folder: string, derivations: readonly Derivation[]): Promise<string> {
  return withEnoughMemory(async (limit) => {
    // A failed attempt removes its own folder, and `folder` must stay ours: it lies where others can make one.
    const snapshot = await Snapshot.stage(archive, join(folder, 'copy'), limit);
    try {
      const meta = await upgradeSchema(snapshot.db, await readMeta(snapshot.db, archive));
      // With none, no row is read, so a damaged archive can be upgraded too.
      if (derivations.length > 0)
        await withDerivations(snapshot.db, { meta, derivations, runId: randomUUID() }, async () => {});
      return await snapshot.seal();
    } catch (error) {
      await snapshot.discard();
      throw error;
    }
  });
}
