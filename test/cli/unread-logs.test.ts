import { expect, test } from 'vitest';
import { index, say } from '../support/archive-probes.js';
import { newWorld, type World } from '../support/world.js';

const HINT = 'Logs have changed since the last run';

const isHinted = async (world: World, ...args: string[]) => (await world.call(args)).stderr.includes(HINT);

test('a command that finds nothing says that logs have changed, on stderr alone', async () => {
  const world = newWorld();
  say(world, 'a', 'walrus');
  await world.run();
  const before = await world.call(['search', 'quokka', '--json']);
  expect(before.stderr).toBe('');
  say(world, 'b', 'quokka');
  expect(await world.call(['search', 'quokka', '--json'])).toEqual({
    ...before,
    stderr: expect.stringContaining(HINT),
  });
  for (const command of ['show', 'how', 'fix', 'blame']) expect(await isHinted(world, command, 'quokka')).toBe(true);
  expect(await isHinted(world, 'search', 'walrus')).toBe(false);
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'deja', arguments: { q: 'quokka' } } };
  expect(world.cli(['mcp'], `${JSON.stringify(call)}\n`).stdout).toContain(HINT);
  world.configure({ sources: ['jetbrains'] });
  expect(await isHinted(world, 'search', 'quokka')).toBe(false);
});

test('the log of an excluded or forgotten session does not count', async () => {
  const world = newWorld();
  world.configure({ exclude: ['/src/client'] });
  index(world, { a: ['/src/shop'], b: ['/src/client'], c: ['/src/shop'] });
  for (const id of ['a', 'b', 'c']) say(world, id, 'walrus');
  await world.run();
  await world.call(['forget', 'junie:c', '--yes']);
  await world.run();
  for (const id of ['b', 'c']) say(world, id, 'walrus', 'quokka');
  expect(await isHinted(world, 'search', 'quokka')).toBe(false);
  say(world, 'a', 'walrus', 'quokka');
  expect(await isHinted(world, 'search', 'quokka')).toBe(true);
});
