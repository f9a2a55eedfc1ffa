import { copyFileSync, renameSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { importArchive } from '../../../library/write/import.js';
import { withLock } from '../../../sinks/duckdb/publish/lock.js';
import { SessionStore } from '../../../sinks/duckdb/write/session-store.js';
import {
  delegate,
  forgetIn,
  hits,
  importInto,
  index,
  onDisk,
  say,
  tamper,
  texts,
} from '../../support/archive-probes.js';
import { results, termCounts } from '../../support/index-probes.js';
import { newWorld } from '../../support/world.js';

const QUERIES = ['pool', '"pool load"', 'po*', 'heron OR quokka', 'title'];

/** The ids of the sessions that go through the merge from now on, until they are taken from the list. */
function watchMerge() {
  const merged = [];
  const { save } = SessionStore.prototype;
  const spy = vi.spyOn(SessionStore.prototype, 'save').mockImplementation(function (changes, also) {
    merged.push(...changes.map(({ after }) => after.id));
    return save.call(this, changes, also);
  });
  onTestFinished(() => spy.mockRestore());
  return merged;
}

/** A copy of the archive that takes no shortcut, since it seems to have its logs in another order. */
async function outdatedCopy(world) {
  const copy = newWorld();
  copy.copyArchive(world.db);
  await tamper(copy, "UPDATE _etl.meta SET value = '0' WHERE key = 'order_version'");
  return copy.db;
}

/** All that is stored but the numbers of sessions and runs, and what a search makes of it. */
async function stored(world) {
  const rows = await world.rows(`
    SELECT * EXCLUDE (session_no, run_id) FROM _etl.sessions LEFT JOIN _etl.steps USING (session_no)
    ORDER BY session_id, place`);
  return { rows, found: await results(world, QUERIES) };
}

test('each import stores and reports what the merge would, and only what differs goes through that', async () => {
  const [laptop, quick, slow] = [newWorld(), newWorld(), newWorld()];
  const failed = s.live(s.terminal('c', 'make pool', { status: 'FAILED', exitCode: 2, output: 'error: no pool' }));
  laptop.junie('work', [s.prompt('p', 'pool load'), failed, s.usage('claude-sonnet-4-5', null, 100, 10)]);
  say(laptop, 'cut', 'one pool', 'two', 'three');
  const printing = (output) => [s.live(s.terminal('c', 'cat', { output }))];
  laptop.junie('revised', printing('zqdead'));
  say(laptop, 'both', 'heron');
  say(laptop, 'alike', 'the same pool');
  say(laptop, 'client', 'a quokka');
  say(laptop, 'agent', 'load the pool');
  delegate(laptop, 'chat', 'agent', 'load the pool');
  index(laptop, { work: ['/p/shop', 'A title'], client: ['/p/client'] });
  await laptop.run();
  say(laptop, 'cut', 'one pool', 'two');
  laptop.junie('revised', printing('a later pool'), s.T0 + 1000);
  say(laptop, 'ballast', 'filler '.repeat(100));
  await laptop.run();
  for (const world of [quick, slow]) world.configure({ exclude: ['client'] });
  say(quick, 'both', 'heron', 'pool load pool');
  say(quick, 'alike', 'the same pool');
  await quick.run();
  slow.copyArchive(quick.db);

  expect(onDisk(laptop, 'zqdead')).toBe(true);

  const merged = watchMerge();
  async function importBothWays() {
    merged.length = 0;
    const { run_id: _, ...report } = await importInto(quick, laptop.db);
    const ids = merged.splice(0).filter((id) => id.startsWith('junie:'));
    expect(await importInto(slow, await outdatedCopy(laptop))).toMatchObject(report);
    expect(await stored(quick)).toEqual(await stored(slow));
    return ids.sort();
  }
  expect(await importBothWays()).toEqual(['junie:both']);
  expect(['zqdead', 'quokka'].filter((word) => onDisk(quick, word))).toEqual([]);
  expect(await importBothWays()).toEqual(['junie:both']);

  say(laptop, 'cut', 'one pool');
  say(laptop, 'new', 'a new pool');
  say(laptop, 'ballast', 'filler '.repeat(100), 'more');
  index(laptop, { work: ['/p/shop', 'A title'], client: ['/p/client'], revised: ['/p/shop', 'A late title'] });
  await laptop.run();
  expect(await importBothWays()).toEqual(['junie:ballast', 'junie:both', 'junie:cut', 'junie:revised']);
});

test('a session that was copied in is forgotten without a trace', async () => {
  const [desk, laptop] = [newWorld(), newWorld()];
  say(laptop, 'a', 'zqsecret pool');
  say(laptop, 'b', 'pool');
  await laptop.run();
  await importInto(desk, laptop.db);
  expect([onDisk(desk, 'zqsecret'), await termCounts(desk)]).toEqual([true, await termCounts(laptop)]);
  await forgetIn(desk, 'junie:a');
  expect([onDisk(desk, 'zqsecret'), await hits(desk, 'pool')]).toEqual([false, ['junie:b']]);
});

test.each([
  ['lacks a session', 'DELETE FROM _etl.indexed'],
  ['names entries that are not there', 'DELETE FROM _etl.steps WHERE seq = 1'],
  ['has its documents out of order', 'INSERT INTO _etl.segments SELECT * REPLACE (2 AS segment) FROM _etl.segments'],
])('an index that %s is not taken', async (_, sql) => {
  const [desk, laptop] = [newWorld(), newWorld()];
  say(laptop, 'a', 'pool', 'heron');
  say(laptop, 'b', 'pool');
  await laptop.run();
  await tamper(laptop, `${sql}; UPDATE _etl.postings SET block = ''`);
  await importInto(desk, laptop.db);
  expect(await hits(desk, 'pool')).toEqual(['junie:a', 'junie:b']);
});

test.each([
  'DROP TABLE _etl.postings',
  'DELETE FROM _etl.postings',
  'DELETE FROM _etl.segments',
  "UPDATE _etl.segments SET documents = 'abc'",
])('the words of an archive are found after %s', async (sql) => {
  const [desk, laptop] = [newWorld(), newWorld()];
  say(laptop, 'a', 'maxPoolSize');
  await laptop.run();
  await tamper(laptop, sql);
  await importInto(desk, laptop.db);
  expect(await hits(desk, 'pool')).toEqual(['junie:a']);
});

test("steps that are a view get no access to this machine's files", async () => {
  const [desk, laptop] = [newWorld(), newWorld()];
  say(laptop, 'a', 'pool');
  await laptop.run();
  desk.write('private.txt', 'a quokka');
  await tamper(
    laptop,
    `ALTER TABLE _etl.steps RENAME TO kept; CREATE VIEW _etl.steps AS
     SELECT *, 0 AS rowid FROM (SELECT * REPLACE ((SELECT content FROM read_text('${desk.path('private.txt')}')) AS text) FROM _etl.kept)`,
  );
  await expect(importInto(desk, laptop.db)).rejects.toThrow(/disabled/);
});

test('an archive that is replaced while the import waits is read as it was opened', async () => {
  const [desk, laptop, third] = [newWorld(), newWorld(), newWorld()];
  say(laptop, 'a', 'pool');
  say(third, 'b', 'heron');
  await Promise.all([laptop.run(), third.run()]);
  const settings = await loadSettings({ db: desk.db, config: desk.config });
  let importing: Promise<unknown> | undefined;
  await withLock(desk.db, async () => {
    await new Promise((onWait) => {
      importing = importArchive(settings, laptop.db, { onWait });
    });
    copyFileSync(third.db, laptop.path('next'));
    renameSync(laptop.path('next'), laptop.db);
  });
  await importing;
  expect(await texts(desk)).toEqual(['pool']);
});
