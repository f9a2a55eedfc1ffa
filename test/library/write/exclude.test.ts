import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { index, say, texts } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

function threeProjects(config) {
  const world = newWorld();
  for (const id of ['client', 'diary', 'shop']) say(world, id, id);
  index(world, { client: ['/src/client'], diary: ['/src/diary'], shop: ['/src/shop'] });
  world.configure(config);
  return world;
}

test('an entry holds in any letter case', async () => {
  const world = threeProjects({ exclude: ['Client', '/SRC/diary'] });
  expect(await world.run()).toMatchObject({ unmatched_entries: [] });
  expect(await texts(world)).toEqual(['shop']);
});

test.each([
  ['another is taken off', ['client'], ['diary', 'shop']],
  ['its own is spelt anew', ['/src/client'], ['diary', 'shop']],
  ['its own is taken off', ['diary'], ['client', 'shop']],
])('a session whose store no longer names its project, when of the entries %s', async (_, exclude, archived) => {
  const world = threeProjects({ exclude: ['client', 'diary'] });
  await world.run();
  index(world, { diary: ['/src/diary'], shop: ['/src/shop'] });
  world.configure({ exclude });
  await world.run();
  expect(await texts(world)).toEqual(archived);
});

test('an entry that matches nothing is pointed out by run and by doctor', async () => {
  const world = threeProjects({ exclude: ['clinet', 'diary'], noRecall: ['shpo', 'shop', 'diary'] });
  const { status, stderr } = await world.call(['run']);
  expect([status, stderr.match(/"\w+" under "\w+"/g)]).toEqual([
    0,
    ['"clinet" under "exclude"', '"shpo" under "noRecall"'],
  ]);
  const { faults } = JSON.parse((await world.call(['doctor', '--json'])).stdout);
  expect(faults.filter(({ code }) => code === 'unmatched-entry')).toHaveLength(2);
});

const ROWS = s.jsonl([s.indexRow('shop', '/src/shop'), s.indexRow('client', '/src/client')]);

test.each([
  ['unreadable', (world) => mkdirSync(world.path('junie/index.jsonl'))],
  ['empty', (world) => world.write('junie/index.jsonl', '')],
  ['half written', (world) => world.write('junie/index.jsonl', ROWS.slice(0, -20))],
])('a new session without a project waits while the index is %s', async (_, spoil) => {
  const world = newWorld();
  for (const id of ['client', 'loose', 'shop']) say(world, id, id);
  world.configure({ exclude: ['client'] });
  spoil(world);
  expect((await world.run()).waiting).toEqual(expect.arrayContaining(['junie:client', 'junie:loose']));
  world.remove('junie/index.jsonl');
  world.write('junie/index.jsonl', ROWS);
  expect(await world.run()).toMatchObject({ waiting: [] });
  expect(await texts(world)).toEqual(['loose', 'shop']);
});

test('a chat without a project waits while the list of recent projects is cut', async () => {
  const world = newWorld();
  const recent = s.recentProjects({ w: '/src/client' });
  world.configure({ exclude: ['client'] });
  world.write('jetbrains/IDEA2026.1/workspace/w.xml', s.workspace([s.chat('c', [s.asked('m', 'client')])]));
  world.write('jetbrains/IDEA2026.1/options/recentProjects.xml', recent.slice(0, recent.indexOf('<entry')));
  say(world, 'shop', 'shop');
  expect(await world.run()).toMatchObject({ waiting: ['jetbrains:c'] });
  world.write('jetbrains/IDEA2026.1/options/recentProjects.xml', recent);
  await world.run();
  expect(await texts(world)).toEqual(['shop']);
});

test('without exclusions nothing waits', async () => {
  const world = newWorld();
  say(world, 'loose', 'loose');
  world.write('junie/index.jsonl', '{"sessionId":');
  expect(await world.run()).toMatchObject({ waiting: [], sessions_added: 1 });
});

test('run says so, once, when an archived session turns out to be excluded', async () => {
  const world = newWorld();
  world.configure({ exclude: ['client'] });
  say(world, 'late', 'client');
  await world.run();
  index(world, { late: ['/src/client'] });
  expect((await world.call(['run', '--quiet'])).stderr).toMatch(/already holds 1 session .* forget junie:late/);
  expect(await world.run({ full: true })).toMatchObject({ excluded_but_archived: [] });
});
