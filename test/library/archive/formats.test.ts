import { mkdirSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openArchive } from '../../../library/archive/archive.js';
import { Database } from '../../../sinks/duckdb/engine.js';
import { MIGRATIONS } from '../../../sinks/duckdb/schema/migrations.js';
import { beside, digest, forgetIn, hits, importInto, say, TIDY, tamper, texts } from '../../support/archive-probes.js';
import { worldThatSaid } from '../../support/shared-archive.js';
import { newWorld, type World } from '../../support/world.js';

const loaded = () => worldThatSaid('a walrus');

/** Plays a later release, for the rest of the test. */
function addMigrations(...added: string[]): void {
  const migrations = MIGRATIONS as string[];
  migrations.push(...added);
  onTestFinished(() => void migrations.splice(-added.length));
}

async function expectRefused(world: World, cause: RegExp): Promise<void> {
  const before = [digest(world.db), beside(world)];
  say(world, 'b', 'new');
  await expect(world.run()).rejects.toThrow(cause);
  await expect(forgetIn(world, 'junie:a')).rejects.toThrow(cause);
  expect([digest(world.db), beside(world)]).toEqual(before);
}

test.each([
  ['text', 'my notes\n'],
  ['empty', ''],
  ['SQLite', `SQLite format 3\0${'\0'.repeat(8000)}`],
])('a file that is %s is refused, and gets nothing beside it', async (_, content) => {
  const world = newWorld();
  world.write(world.db, content);
  await expectRefused(world, /is not a deja-etl archive/);
});

test("somebody else's DuckDB file is refused, and so is a folder", async () => {
  const world = newWorld();
  mkdirSync(world.path('data'));
  const db = await Database.open(world.db);
  await db.script('CREATE TABLE sessions (n INTEGER)').finally(() => db.close());
  await expectRefused(world, /is not a deja-etl archive/);
  await expect(world.run({ db: world.path('data') })).rejects.toThrow('is not a deja-etl archive');
});

test('a newer archive is neither written nor read', async () => {
  const world = await loaded();
  await tamper(world, "UPDATE _etl.meta SET value = '99' WHERE key = 'format_version'");
  await expectRefused(world, /has format 99[\s\S]*Update deja-etl/);
  await expect(openArchive(world.db)).rejects.toThrow('has format 99');
});

test('a stray log stops writers, and is left for its owner', async () => {
  const world = await loaded();
  world.write(`${world.db}.wal`, 'changes');
  await expectRefused(world, /\.wal exists/);
  world.remove(`${world.db}.wal`);
  expect(await world.run()).toMatchObject({ sessions_added: 1 });
});

test('an older archive is read and imported as it lies, and the next run migrates it step by step', async () => {
  const [world, other] = [newWorld(), newWorld()];
  say(world, 'a', 'a walrus');
  await world.run();
  const old = digest(world.db);
  addMigrations('CREATE TABLE _etl.later AS SELECT 1 AS n', 'UPDATE _etl.later SET n = n + 1');
  mkdirSync(world.path('tmp'));
  vi.stubEnv('TMPDIR', world.path('tmp'));
  onTestFinished(() => void vi.unstubAllEnvs());

  const archive = await openArchive(world.db);
  expect(await archive.sql('SELECT text, n FROM entries, _etl.later')).toEqual([{ text: 'a walrus', n: 2 }]);
  expect(readdirSync(world.path('tmp'), { recursive: true }).join()).not.toContain('.duckdb');
  await archive.close();
  expect(await importInto(other, world.db)).toMatchObject({ entries_added: 1 });
  expect([digest(world.db), readdirSync(world.path('tmp'))]).toEqual([old, []]);

  expect(await world.run()).toMatchObject({ units_read: 0, run_id: expect.any(String) });
  expect(await world.rows('SELECT text, n FROM entries, _etl.later')).toEqual([['a walrus', 2]]);
  expect(await world.run()).toMatchObject({ run_id: null });
});

test('a migration that fails leaves the archive as it was', async () => {
  const world = await loaded();
  addMigrations('DELETE FROM _etl.steps; FROM nowhere');
  await expectRefused(world, /nowhere/);
  expect([await texts(world), beside(world)]).toEqual([['a walrus'], TIDY]);
});

test("another release's index and views are made anew: for a reader in a copy, then by the next run", async () => {
  const world = await loaded();
  await tamper(
    world,
    "UPDATE _etl.meta SET value = '0' WHERE key IN ('index_version', 'views_version'); DROP TABLE _etl.postings; DROP VIEW messages",
  );
  world.remove('junie/a');
  expect(await hits(world, 'walrus')).toEqual(['junie:a']);
  await expect(world.rows('FROM _etl.postings')).rejects.toThrow('does not exist');
  await world.run();
  expect(await world.rows('SELECT count(*) > 0 FROM _etl.postings, messages')).toEqual([[true]]);
  expect(await hits(world, 'walrus')).toEqual(['junie:a']);
});
