import { appendFileSync, cpSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/archive/archive.js';
import { junie } from '../../../sources/junie/source.js';
import { beside, delegate, digest, hits, say, TIDY, texts } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

const FLAGS = 'SELECT text, removed_at_source FROM entries ORDER BY seq';

test('a run reads only what changed, and leaves the file alone when nothing did', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  say(world, 'b', 'two');
  expect(await world.run()).toMatchObject({ sessions_added: 2, entries_added: 2 });
  const first = [statSync(world.db).ino, digest(world.db)];
  expect(await world.run()).toMatchObject({ run_id: null, units_read: 0, found_history: true });
  expect(await world.run({ full: true })).toMatchObject({ run_id: null, units_unchanged: 0 });
  expect([statSync(world.db).ino, digest(world.db)]).toEqual(first);

  const open = await openArchive(world.db);
  say(world, 'a', 'one', 'three');
  world.remove('junie/b');
  expect(await world.run()).toMatchObject({ units_read: 1, sessions_changed: 1, entries_added: 1, entries_changed: 0 });
  expect(await texts(world)).toEqual(['one', 'three', 'two']);
  expect(await world.rows('SELECT entries_added FROM runs ORDER BY started_at')).toEqual([[2], [1]]);
  expect(await open.sql('SELECT count(*) AS n FROM entries').finally(open.close)).toEqual([{ n: 2 }]);
  expect(beside(world)).toEqual(TIDY);
});

test('a better reader reads its own units again', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  delegate(world, 'chat', 'elsewhere', 'two');
  const { units_read } = await world.run();
  const { readerVersion } = junie;
  onTestFinished(() => void Object.assign(junie, { readerVersion }));
  Object.assign(junie, { readerVersion: readerVersion + 1 });
  // The session's folder and its root.
  expect(await world.run()).toMatchObject({ units_read: 2, units_unchanged: units_read - 2, entries_added: 0 });
  expect(await world.run()).toMatchObject({ units_read: 0 });
});

test('a store that moved, or is reached through a link, is the same store', async () => {
  const world = newWorld();
  say(world, 'a', 'one', 'two');
  await world.run();
  renameSync(world.path('junie'), world.path('moved'));
  expect(await world.run({ junieRoots: [world.path('moved')] })).toMatchObject({ sessions_added: 0, entries_added: 0 });
  symlinkSync(world.path('moved'), world.path('junie'));
  expect(await world.run({ junieRoots: [world.path('junie'), world.path('moved')] })).toMatchObject({ units_read: 0 });
  say(world, 'a', 'one');
  await world.run();
  expect(await world.rows(FLAGS)).toEqual([
    ['one', false],
    ['two', true],
  ]);
});

test('two roots make one history, and an entry counts as removed once both lack it', async () => {
  const world = newWorld();
  const both = { junieRoots: [world.path('junie'), world.path('backup')] };
  say(world, 'a', 'one', 'two');
  cpSync(world.path('junie'), world.path('backup'), { recursive: true });
  expect(await world.run(both)).toMatchObject({ sessions_added: 1, entries_added: 2 });
  say(world, 'a', 'one');
  await world.run(both);
  expect(await world.rows(FLAGS)).toEqual([
    ['one', false],
    ['two', false],
  ]);
  cpSync(world.path('junie'), world.path('backup'), { recursive: true });
  await world.run(both);
  expect(await world.rows(FLAGS)).toEqual([
    ['one', false],
    ['two', true],
  ]);
});

test.each(['junie', 'jetbrains'])('a delegated chat hides behind its twin, with %s loaded first', async (source) => {
  const world = newWorld();
  say(world, 'a', 'tune the walrus');
  delegate(world, 'chat', 'a', 'tune the walrus');
  await world.run({ source });
  expect(await world.rows('SELECT source FROM entries')).toEqual([[source]]);
  await world.run();
  expect(await world.rows('SELECT source FROM entries')).toEqual([['junie']]);
  expect(await hits(world, 'walrus')).toEqual(['junie:a']);
});

test('a problem is stored until its file reads clean', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  appendFileSync(world.path('junie/a/events.jsonl'), 'not json\n');
  expect(await world.run()).toMatchObject({ damaged: 1, entries_added: 1 });
  expect(await world.run()).toMatchObject({ damaged: 0, run_id: null });
  expect(await world.rows('SELECT line, code FROM problems')).toEqual([[2, 'bad-json']]);
  say(world, 'a', 'one');
  await world.run();
  expect(await world.rows('FROM problems')).toEqual([]);
});

test('values that no column can hold cost no row', async () => {
  const world = newWorld();
  const events = [1e30, -1e30, 1.5, 2 ** 53].flatMap((odd, n) => [
    { ...s.live(s.terminal(`t${n}`, '\ufeffls \0 \ud800', { exitCode: odd })), timestampMs: odd },
    s.live(s.usage('m\ud800', odd, odd, odd)),
  ]);
  world.write('junie/a/events.jsonl', s.jsonl(events));
  world.write('junie/index.jsonl', s.jsonl([{ ...s.indexRow('a', '/p/\ud800'), createdAt: 1e30, updatedAt: -1e30 }]));
  expect(await world.run()).toMatchObject({ entries_added: 4 });
  expect(await texts(world)).toEqual(Array(4).fill('ls \0 \ufffd'));
  expect(await world.run({ full: true })).toMatchObject({ run_id: null });
});
