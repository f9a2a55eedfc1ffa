import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FILES, ownFolder } from '../../search/meaning/model-state.js';
import { say } from '../support/archive-probes.js';
import { newWorld, type World } from '../support/world.js';
import { MODELS, worldWithModel } from './models.js';

async function json(world: World, ...args: string[]) {
  const { status, stdout, stderr } = await world.call([...args, '--json']);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** With an archive that has no vectors yet. It has no npm, and no hub to download from. */
async function worldWithCopy(): Promise<World> {
  const world = newWorld();
  say(world, 'a', 'The nightly backup fills the disk.');
  await world.run();
  cpSync(ownFolder(MODELS), ownFolder(world.path('models')), { recursive: true });
  Object.assign(world.env, { DEJA_ETL_MODELS: 'models', HF_ENDPOINT: 'none', PATH: world.path('none') });
  return world;
}

test('install embeds what waits and downloads nothing twice, and uninstall takes only what is ours', async () => {
  const world = await worldWithCopy();
  world.write('models/mine.onnx', 'mine');
  const { waiting } = (await json(world, 'doctor')).meaning;
  expect(waiting).toBeGreaterThan(0);
  expect(await json(world, 'install', 'meaning')).toMatchObject({ download_bytes: 0, embedded: waiting, waiting: 0 });
  expect((await world.call(['doctor'])).stdout).toMatch(/On, with the model in .*\n.* embedded, 0 waiting/);

  const actions = async (...flags: string[]) =>
    (await json(world, 'uninstall', 'meaning', ...flags)).files.map(({ action }) => action);
  expect(await actions('--dry-run')).toEqual(['delete', 'update']);
  expect(await actions()).toEqual(['delete', 'update']);
  expect(await actions()).toEqual(['none', 'none']);
  expect(readdirSync(world.path('models'))).toEqual(['mine.onnx']);
  expect(readdirSync(world.path('home/.config/deja-etl'))).toEqual(['config.jsonc']);
});

test('with no archive, install says that the first run will embed it', async () => {
  const { status, stderr } = await worldWithModel().call(['install', 'meaning']);
  expect([status, stderr]).toEqual([0, expect.stringContaining('The first run will embed it')]);
});

test('altered weights make no vectors, and are mended', async () => {
  const world = await worldWithCopy();
  const path = `${ownFolder(world.path('models'))}/${FILES.preparedModel}`;
  writeFileSync(path, readFileSync(path).fill(7, 10_000_000, 10_001_000));
  expect((await world.call(['run'])).stderr).toMatch(/model\.ort is damaged.*install meaning/);
  expect((await json(world, 'doctor')).meaning).toMatchObject({ state: 'damaged', embedded: 0 });
  expect(await json(world, 'install', 'meaning')).toMatchObject({ files: [{ action: 'update' }], download_bytes: 0 });
  const { meaning, faults } = await json(world, 'doctor');
  expect(meaning).toMatchObject({ state: 'on', waiting: 0 });
  expect(faults.map(({ code }) => code)).toEqual(['root-empty']);
});

test("--model takes the model from another machine's folder", async () => {
  const world = await worldWithCopy();
  truncateSync(`${ownFolder(world.path('models'))}/${FILES.model}`, 10);
  expect((await json(world, 'install', 'meaning', '--dry-run')).download_bytes).toBe(22_972_370);
  expect((await json(world, 'install', 'meaning', '--model', MODELS)).embedded).toBeGreaterThan(0);
});

test('a process without the variable finds the folder, and the runtime leaves nothing in the home', async () => {
  const world = await worldWithCopy();
  await json(world, 'install', 'meaning');
  delete world.env.DEJA_ETL_MODELS;
  say(world, 'b', 'Logging in takes ten seconds.');
  const before = readdirSync(world.path('home'), { recursive: true });
  expect(JSON.parse(world.cli(['run', '--json']).stdout).passages_embedded).toBeGreaterThan(0);
  expect(readdirSync(world.path('home'), { recursive: true })).toEqual(before);
});
