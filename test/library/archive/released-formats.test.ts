import { cpSync, readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { summarize, type ViewSummary } from '../../../fixtures/archive-summary.js';
import { openArchive } from '../../../library/archive/archive.js';
import { MIGRATIONS } from '../../../sinks/duckdb/schema/migrations.js';
import { hits, say, storedIds } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

const FORMATS = MIGRATIONS.map((_, n) => n + 1);
const FORGOTTEN = 'junie:session-260624-134751-c5rt';

test.each(FORMATS)('a released archive of format %i opens whole, and takes a further run', async (format) => {
  const world = newWorld();
  const fixture = `fixtures/archives/format-${format}`;
  const views: Record<string, ViewSummary> = JSON.parse(readFileSync(`${fixture}.json`, 'utf8'));
  world.write(world.db, brotliDecompressSync(readFileSync(`${fixture}.duckdb.br`)));

  const archive = await openArchive(world.db);
  onTestFinished(archive.close);
  for (const [view, summary] of Object.entries(views)) {
    expect(await summarize(archive, view, summary.columns), view).toEqual(summary);
  }
  expect((await archive.search('test')).total).toBeGreaterThan(0);
  const entries = (await archive.sql('SELECT entry_id FROM entries')).map((row) => row.entry_id);

  vi.stubEnv('HOME', '/home/dev');
  onTestFinished(() => void vi.unstubAllEnvs());
  cpSync('fixtures/demo', world.dir, { recursive: true });
  say(world, 'later', 'a walrus');
  await world.run();
  // An entry whose key this release derives differently would be doubled, and its old row marked as removed.
  const held = await world.rows('SELECT entry_id FROM entries WHERE NOT removed_at_source');
  expect(held.flat()).toEqual(expect.arrayContaining(entries));
  expect(await hits(world, 'walrus')).toEqual(['junie:later']);
  expect(await storedIds(world)).not.toContain(FORGOTTEN);
});
