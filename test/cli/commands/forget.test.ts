import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { index, say, texts } from '../../support/archive-probes.js';
import { sharedArchive } from '../../support/shared-archive.js';
import { BIN, newWorld, type World } from '../../support/world.js';

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux');

async function loaded(): Promise<World> {
  const archive = await sharedArchive('to-forget', (world) => {
    say(world, 'one', 'client work');
    say(world, 'two', 'own work');
    index(world, { one: ['/p/client', 'A \u001b[2J title'] });
    return world.run();
  });
  const world = newWorld();
  world.copyArchive(archive);
  return world;
}

/** Runs `forget one` in a terminal, and types these keys at its question. */
async function answer(world: World, keys: string): Promise<{ status: number; screen: string }> {
  const line = [process.execPath, BIN, 'forget', 'one'].map(quote).join(' ');
  const child = spawn('script', ['-qec', line, '/dev/null'], { env: world.env });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const asked = screen.includes('[y/N]');
    screen += chunk;
    if (!asked && screen.includes('[y/N]')) child.stdin.write(keys);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}

test.runIf(hasScript)('in a terminal it lists what will go, and only a yes erases it', async () => {
  const world = await loaded();
  for (const refusal of await Promise.all(['\r', '\u0003'].map((keys) => answer(world, keys)))) {
    expect(refusal).toEqual({ status: 2, screen: expect.stringMatching(/junie:one.*client[\s\S]*Nothing was erased/) });
  }
  expect(await texts(world)).toEqual(['client work', 'own work']);
  expect(await answer(world, 'y\r')).toEqual({
    status: 0,
    screen: expect.stringMatching(/source files still hold them[\s\S]*"exclude"/),
  });
  expect(await texts(world)).toEqual(['own work']);
});

test('without a terminal it needs --yes, and one unknown id stops it whole', async () => {
  const world = await loaded();
  expect(await world.call(['forget', 'one'], 'y\n')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/A ␛\[2J title\n.*Add --yes/),
  });
  expect((await world.call(['forget', 'one', 'nine', '--yes'])).status).toBe(1);
  expect((await world.call(['forget', '--yes'])).status).toBe(2);
  expect(await texts(world)).toEqual(['client work', 'own work']);
  expect(JSON.parse((await world.call(['forget', '--project', 'client', '--yes', '--json'])).stdout)).toMatchObject({
    forgotten: ['junie:one'],
  });
  expect(await texts(world)).toEqual(['own work']);
});
