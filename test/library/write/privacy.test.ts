import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { findForgettable } from '../../../query/sessions/forgettable.js';
import {
  delegate,
  forgetIn,
  hits,
  index,
  onDisk,
  say,
  storedIds,
  tamper,
  texts,
} from '../../support/archive-probes.js';
import { newWorld, type World } from '../../support/world.js';

async function forgettable(world: World, ids: string[], projects: string[] = []): Promise<string[]> {
  const sessions = await world.open((db) => findForgettable(db, ids, projects));
  return sessions.map((session) => session.session_id).sort();
}

describe('forget', () => {
  test('takes a session out of the views, the index and the bytes, and no run brings it back', async () => {
    const world = newWorld();
    world.junie('a', [s.prompt('r', 'quokka plans'), s.live(s.usage('m', 1, 2, 3))]);
    say(world, 'b', 'other plans');
    index(world, { a: ['/p/x', 'quokka'] });
    await world.run();
    const schema = 'SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal ORDER BY ALL';
    const columns = await world.rows(schema);
    expect([onDisk(world, 'quokka'), await hits(world, 'plans')]).toEqual([true, ['junie:a', 'junie:b']]);

    expect(await forgetIn(world, 'junie:a')).toMatchObject({ sessions_erased: 1 });
    expect([onDisk(world, 'quokka'), await hits(world, 'plans')]).toEqual([false, ['junie:b']]);
    expect(await world.rows('FROM usage')).toEqual([]);
    expect(await world.rows(schema)).toEqual(columns);

    say(world, 'a', 'quokka plans', 'more');
    say(world, 'c', 'new plans');
    await world.run({ full: true });
    expect(await texts(world)).toEqual(['other plans', 'new plans']);
    expect([onDisk(world, 'quokka'), await hits(world, 'plans')]).toEqual([false, ['junie:b', 'junie:c']]);
  });

  test('covers both halves of a delegated chat, also one that comes later', async () => {
    const world = newWorld();
    say(world, 'a', 'first');
    delegate(world, 'chat-a', 'a', 'first');
    say(world, 'b', 'second');
    delegate(world, 'chat-c', 'c', 'third');
    await world.run();
    for (const id of ['junie:a', 'chat-a'])
      expect(await forgettable(world, [id])).toEqual(['jetbrains:chat-a', 'junie:a']);
    await forgetIn(world, 'junie:a', 'junie:b', 'jetbrains:chat-c');
    delegate(world, 'chat-b', 'b', 'second');
    say(world, 'c', 'third');
    expect(await world.run()).toMatchObject({ sessions_added: 0 });
    expect(await storedIds(world)).toEqual([]);
  });

  test('refuses an id or a name that is not unique, and takes a folder with its subfolders', async () => {
    const world = newWorld();
    for (const id of ['s1', 's2', 's3', 's4']) say(world, id, 'hello');
    index(world, { s1: ['/work/api'], s2: ['/play/api'], s3: ['/work/api/sub'], s4: ['/work/api2'] });
    await world.run();
    await expect(forgettable(world, ['s'])).rejects.toThrow('fits 4 sessions');
    await expect(forgettable(world, [], ['api'])).rejects.toThrow(/2 folders[\s\S]*\/play\/api\n.*\/work\/api/);
    await expect(forgettable(world, [], ['none'])).rejects.toThrow('No session belongs');
    expect(await forgettable(world, [], ['/work/api'])).toEqual(['junie:s1', 'junie:s3']);
  });
});

describe('exclude', () => {
  test('keeps a project and its twins out, until it is lifted', async () => {
    const world = newWorld();
    say(world, 'a', 'client work');
    delegate(world, 'chat', 'a', 'client work');
    say(world, 'b', 'own work');
    index(world, { a: ['/p/client/sub', 'quokka'], b: ['/p/own'] });
    world.configure({ exclude: ['/p/client'] });
    await world.run();
    expect([await storedIds(world), onDisk(world, 'quokka')]).toEqual([['junie:b'], false]);
    world.configure({});
    await world.run();
    expect([await storedIds(world), onDisk(world, 'quokka')]).toEqual([['jetbrains:chat', 'junie:a', 'junie:b'], true]);
  });

  test('added later, it erases nothing and takes nothing more', async () => {
    const world = newWorld();
    say(world, 'a', 'early');
    index(world, { a: ['/p/client'], b: ['/p/client'] });
    await world.run();
    world.configure({ exclude: ['client'] });
    say(world, 'a', 'early', 'late');
    say(world, 'b', 'late');
    await world.run();
    expect(await texts(world)).toEqual(['early']);
  });

  test('a session whose project is learnt late stops growing, and can be forgotten by project', async () => {
    const world = newWorld();
    world.configure({ exclude: ['client'] });
    say(world, 'a', 'early');
    await world.run();
    say(world, 'a', 'early', 'late');
    index(world, { a: ['/p/client', 'quokka'] });
    await world.run();
    expect([await texts(world), onDisk(world, 'quokka')]).toEqual([['early'], false]);
    expect(await forgettable(world, [], ['client'])).toEqual(['junie:a']);
  });

  test('a session that was stored before the same run learnt its project leaves no byte', async () => {
    const world = newWorld();
    world.configure({ exclude: ['client'] });
    say(world, 'a', 'hello');
    world.write('junie/a/summary.json', JSON.stringify({ taskName: 'quokka' }));
    // Enough sessions that the first is written before the second root is read.
    for (let n = 0; n < 201; n++) say(world, `filler-${n}`, 'filler');
    world.write('backup/a/events.jsonl', world.read('junie/a/events.jsonl'));
    world.write('backup/index.jsonl', s.jsonl([s.indexRow('a', '/p/client')]));
    expect(await world.run({ junieRoots: [world.path('junie'), world.path('backup')] })).toMatchObject({
      sessions_added: 201,
      sessions_erased: 0,
    });
    expect([await hits(world, 'hello'), onDisk(world, 'quokka')]).toEqual([[], false]);
  });

  test('a list that grows still keeps out a session whose project no file names any more', async () => {
    const world = newWorld();
    say(world, 'a', 'client work');
    say(world, 'b', 'own work');
    index(world, { a: ['/p/client'] });
    world.configure({ exclude: ['client'] });
    await world.run();
    world.remove('junie/index.jsonl');
    world.configure({ exclude: ['another', 'client'] });
    await world.run();
    expect(await texts(world)).toEqual(['own work']);
  });

  test('holds for a project whose name a pattern hides', async () => {
    const world = newWorld();
    say(world, 'a', 'client work');
    say(world, 'b', 'own work');
    index(world, { a: ['/p/acme-shop'], b: ['/p/own'] });
    world.configure({ exclude: ['acme-shop'], redact: ['acme'] });
    await world.run();
    expect(await texts(world)).toEqual(['own work']);
  });
});

describe('changed redaction rules', () => {
  test('a new pattern reaches every field, the index and the bytes, though the source is gone', async () => {
    const world = newWorld();
    world.junie('a', [
      s.prompt('r', 'use quokka77'),
      s.live(s.terminal('t', 'echo quokka77', { output: 'quokka77' })),
      s.live(s.changed('e', s.change('quokka77.txt', 'pin 1\n', 'pin 4242\n'))),
    ]);
    index(world, { a: ['/p/quokka77', 'quokka77'] });
    await world.run();
    const ids = await world.rows('SELECT entry_id FROM entries ORDER BY seq');
    expect([onDisk(world, 'quokka77'), await hits(world, 'quokka77')]).toEqual([true, ['junie:a']]);

    world.remove('junie/a');
    world.configure({ redact: ['quokka\\d+', '^pin \\d{4}'] });
    await world.run();
    const stored = JSON.stringify(await world.rows('FROM _etl.steps JOIN _etl.sessions USING (session_no)'));
    expect(stored).not.toMatch(/quokka|pin 4242/);
    expect(stored).toContain('-pin 1\\n+[redacted:custom]');
    expect([onDisk(world, 'quokka'), await hits(world, 'quokka77')]).toEqual([false, []]);
    expect(await world.rows('SELECT entry_id FROM entries ORDER BY seq')).toEqual(ids);
    expect(await world.run()).toMatchObject({ run_id: null });
  });

  test('new rules of ours reach rows that an earlier release stored', async () => {
    const world = newWorld();
    say(world, 'a', 'hello');
    await world.run();
    await tamper(
      world,
      "UPDATE _etl.steps SET text = 'PGPASSWORD=hunter2'; UPDATE _etl.meta SET value = 'old' WHERE key = 'rules_id'",
    );
    expect(await world.run()).toMatchObject({ units_read: 0, entries_changed: 1 });
    expect(await texts(world)).toEqual(['PGPASSWORD=[redacted:password]']);
  });

  test('a pattern that is removed gives its text back only when the source is read again', async () => {
    const world = newWorld();
    say(world, 'a', 'a quokka');
    world.configure({ redact: ['quokka'] });
    await world.run();
    world.configure({});
    await world.run();
    expect(await texts(world)).toEqual(['a [redacted:custom]']);
    await world.run({ full: true });
    expect(await texts(world)).toEqual(['a quokka']);
  });
});
