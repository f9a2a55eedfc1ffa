import { cpSync, readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openArchive } from '../../../library/archive/archive.js';
import { diagnose } from '../../../library/checks/doctor.js';
import { hashOf } from '../../../pipeline/hash.js';
import { payloadOf } from '../../../recall/hooks/payload.js';
import { answerHook } from '../../../recall/hooks/plain-hooks.js';
import { MIGRATIONS } from '../../../sinks/duckdb/schema/migrations.js';
import { hits, say, storedIds, tamper } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

const FORMATS = MIGRATIONS.map((_, n) => n + 1);
const FORGOTTEN = 'junie:session-260624-134751-c5rt';

/** The views as their release defined them. An agent's session may gain the `ide` of the chat that was handed to it. */
const VIEW_COLUMNS = `
  SELECT table_name, string_agg(
    if(column_name = 'ide', 'if(source = ''jetbrains'', ide, NULL)', '"' || column_name || '"::VARCHAR'), ', ')
  FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal GROUP BY ALL`;

function worldOfFormat(format: number) {
  const world = newWorld();
  world.write(world.db, brotliDecompressSync(readFileSync(`fixtures/archives/format-${format}.duckdb.br`)));
  return world;
}

test.each(FORMATS)('a released archive of format %i opens whole, and takes a further run', async (format) => {
  const world = worldOfFormat(format);
  const views = await world.rows(VIEW_COLUMNS);
  expect(views.length).toBeGreaterThanOrEqual(9);
  const archive = await openArchive(world.db);
  onTestFinished(archive.close);
  for (const [view, columns] of views) {
    const sql = `SELECT [${columns}] AS cells FROM ${view} ORDER BY ALL`;
    const released = (await world.rows(sql)).flat();
    expect(released.length, view).toBeGreaterThan(0);
    expect(
      (await archive.sql(sql)).map(({ cells }) => cells),
      view,
    ).toEqual(released);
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

test('hooks recall from a small archive of format 1 before any run has upgraded it', async () => {
  const world = worldOfFormat(1);
  const payload = payloadOf({ project_path: '/home/dev/src/shop', prompt: 'connection pool exhausted under load' });
  const options = { db: world.db, config: world.config, stamps: world.path('stamps') };
  const note = await answerHook('hook-prompt', payload, options, new AbortController().signal);
  expect(note).toContain('Connection pool exhausted under load');
});

test('doctor calls no exclusion a typing mistake before a run has upgraded the archive', async () => {
  const world = worldOfFormat(1);
  world.configure({ exclude: ['diary'] });
  await tamper(world, `UPDATE _etl.meta SET value = '${hashOf('diary')}' WHERE key = 'exclude_id'`);
  const options = { db: world.db, config: world.config, junieRoots: [], jetbrainsRoots: [] };
  const codes = (await diagnose(options, String)).faults.map(({ code }) => code);
  expect(codes).toContain('older-archive');
  expect(codes).not.toContain('unmatched-entry');
});
