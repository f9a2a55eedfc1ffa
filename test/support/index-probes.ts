import { openArchive } from '../../library/archive/archive.js';
import { readBlock } from '../../search/index/posting-blocks.js';
import { tamper } from './archive-probes.js';
import { attached } from './attached.js';
import type { World } from './world.js';

export async function results(world: World, queries: readonly string[]) {
  const archive = await openArchive(world.db);
  const found = [];
  for (const query of queries) found.push(await archive.search(query));
  await archive.close();
  return found;
}

/** Passes the index off as one of another tokenizer, and runs. */
export async function rebuild(world: World): Promise<void> {
  await tamper(world, "UPDATE _etl.meta SET value = 'other' WHERE key = 'index_version'; DELETE FROM _etl.postings");
  await world.run();
}

export async function segmentNumbers(world: World): Promise<unknown[]> {
  return (await world.rows('SELECT segment FROM _etl.segments ORDER BY 1')).flat();
}

/** Each key of the index and how many positions it has, those of dead documents included. */
export async function termCounts(world: World): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  const rows = await attached(world.db, (db) => db.rows<{ block: Uint8Array }>('SELECT block FROM _etl.postings'));
  for (const { block } of rows) readBlock(block, (key, count) => counts.set(key, (counts.get(key) ?? 0) + count));
  return counts;
}
