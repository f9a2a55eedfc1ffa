import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digest, forgetIn, hits, importInto, index, onDisk, say, texts } from '../../support/archive-probes.js';
import { demoArchive, worldThatSaid } from '../../support/shared-archive.js';
import { newWorld, type World } from '../../support/world.js';

const contents = (world: World) =>
  Promise.all(['sessions', 'entries'].map((view) => world.rows(`FROM ${view} ORDER BY ALL`)));

test('two archives merge to the same rows in either order, and a second import changes nothing', async () => {
  const [desk, laptop, merged] = [newWorld(), newWorld(), newWorld()];
  say(desk, 'both', 'one');
  say(desk, 'desk', 'at the desk');
  say(laptop, 'both', 'one', 'two');
  index(laptop, { both: ['/p/x', 'Shared'] });
  await Promise.all([desk.run(), laptop.run()]);
  const untouched = digest(laptop.db);

  for (const from of [laptop, desk]) await importInto(merged, from.db);
  expect(await importInto(desk, laptop.db)).toMatchObject({ sessions_changed: 1, entries_added: 1 });
  expect(await texts(desk)).toEqual(['one', 'two', 'at the desk']);
  expect(await contents(merged)).toEqual(await contents(desk));
  expect(await hits(merged, 'shared')).toEqual(['junie:both']);
  expect(await importInto(desk, laptop.db)).toMatchObject({ run_id: null });
  expect(digest(laptop.db)).toBe(untouched);
});

test('what comes back, directly or by way of a third archive, changes nothing and keeps nothing at its source', async () => {
  const [desk, laptop, server] = [newWorld(), newWorld(), newWorld()];
  say(desk, 'a', 'one', 'two');
  await desk.run();
  await importInto(laptop, desk.db);
  await importInto(server, laptop.db);
  for (const from of [laptop, server]) expect(await importInto(desk, from.db)).toMatchObject({ run_id: null });
  expect(await importInto(laptop, server.db)).toMatchObject({ run_id: null });
  say(desk, 'a', 'one');
  await desk.run();
  await importInto(desk, server.db);
  await importInto(laptop, desk.db);
  await importInto(server, laptop.db);
  for (const world of [desk, laptop, server])
    expect(await world.rows('SELECT text FROM entries WHERE removed_at_source')).toEqual([['two']]);
});

test('tombstones hold in both directions', async () => {
  const [desk, laptop] = [newWorld(), newWorld()];
  for (const world of [desk, laptop]) for (const id of ['a', 'b', 'c']) say(world, id, id);
  index(desk, { a: ['/p/x', 'quokka'] });
  await Promise.all([desk.run(), laptop.run()]);
  await Promise.all([forgetIn(laptop, 'junie:a'), forgetIn(desk, 'junie:b')]);
  expect(onDisk(desk, 'quokka')).toBe(true);
  expect(await importInto(desk, laptop.db)).toMatchObject({ sessions_erased: 1, sessions_added: 0 });
  await desk.run({ full: true });
  expect([await texts(desk), onDisk(desk, 'quokka')]).toEqual([['c'], false]);
});

test('our rules and exclusions apply to what comes in, and theirs do not replace our text', async () => {
  const [desk, laptop] = [newWorld(), newWorld()];
  for (const world of [desk, laptop]) {
    say(world, 'a', 'a walrus');
    say(world, 'client', 'client work');
    index(world, { a: ['/p/x', 'walrus'], client: ['/p/client'] });
  }
  say(laptop, 'b', 'a quokka');
  desk.configure({ redact: ['quokka'], exclude: ['client'] });
  laptop.configure({ redact: ['walrus'] });
  await Promise.all([desk.run(), laptop.run()]);
  await importInto(desk, laptop.db);
  expect(await texts(desk)).toEqual(['a walrus', 'a [redacted:custom]']);
  expect(await desk.rows('SELECT title FROM sessions WHERE title IS NOT NULL')).toEqual([['walrus']]);

  // No run comes between lifting the exclusion and the import.
  desk.configure({ redact: ['quokka'] });
  expect(await importInto(desk, laptop.db)).toMatchObject({ sessions_added: 1 });
});

test('what left the source stays marked through a backup, and the mark travels to another archive', async () => {
  const [desk, other] = [newWorld(), newWorld()];
  say(desk, 'a', 'one', 'two');
  await desk.run();
  await importInto(other, desk.db);
  copyFileSync(desk.db, desk.path('backup.duckdb'));
  say(desk, 'a', 'one');
  await desk.run();
  expect(await importInto(desk, desk.path('backup.duckdb'))).toMatchObject({ run_id: null });
  await importInto(other, desk.db);
  expect(await other.rows('SELECT text FROM entries WHERE removed_at_source')).toEqual([['two']]);
});

test('the archive itself, the demo and files that are no archive are refused', async () => {
  const [desk, demo] = [await worldThatSaid('one', 'two'), newWorld()];
  demo.copyArchive(await demoArchive());
  const untouched = digest(desk.db);
  await expect(importInto(desk, desk.db)).rejects.toThrow('the archive itself');
  await expect(importInto(desk, demo.db)).rejects.toThrow('cannot be merged');
  await expect(importInto(desk, desk.path('none'))).rejects.toThrow('no archive to import');
  await expect(importInto(desk, desk.config)).rejects.toThrow('not a deja-etl archive');
  await expect(desk.run({ demo: true })).rejects.toThrow('the demo must not join');
  await expect(demo.run()).rejects.toThrow('real history must not join');
  expect(digest(desk.db)).toBe(untouched);
});
