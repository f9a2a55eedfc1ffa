import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { stateFile } from '../../library/background/folder.js';
import { countPassages } from '../../library/write/embed.js';
import { FILES, MODEL_ID, ownFolder } from '../../search/meaning/model-state.js';
import { digest, importInto, say, texts } from '../support/archive-probes.js';
import { newWorld, type World } from '../support/world.js';
import { MODELS, worldWithModel } from './models.js';

const BACKUP = 'The nightly backup fills the disk.';
const THEME = 'The login page is unreadable at night.';

const counts = (world: World) => world.open((db) => countPassages(db, MODEL_ID));

test('a run and an import embed what is new, and a run with nothing to do leaves the file alone', async () => {
  const [world, other] = [worldWithModel(), worldWithModel()];
  say(world, 'a', BACKUP);
  expect((await world.call(['run'])).stdout).toContain('Embedded 1 passage for');
  say(world, 'a', BACKUP, THEME);
  say(world, 'b', BACKUP);
  expect(await world.run()).toMatchObject({ passages_embedded: 1, embedding_error: null });
  const before = digest(world.db);
  expect([(await world.run()).passages_embedded, digest(world.db)]).toEqual([0, before]);
  expect(await importInto(other, world.db)).toMatchObject({ passages_embedded: 2 });
  expect(await counts(other)).toEqual({ embedded: 3, waiting: 0 });
});

test('a damaged model stops no run, and the next run with a model catches up', async () => {
  const world = newWorld();
  cpSync(ownFolder(MODELS), ownFolder(world.path('damaged')), { recursive: true });
  truncateSync(join(ownFolder(world.path('damaged')), FILES.model), 1000);
  world.configure({ modelsDir: world.path('damaged') });
  say(world, 'a', BACKUP);
  expect(await world.call(['run'])).toMatchObject({ status: 0, stderr: expect.stringContaining('install meaning') });
  expect(await texts(world)).toEqual([BACKUP]);
  world.configure({ modelsDir: MODELS });
  expect(await world.run()).toMatchObject({ run_id: null, passages_embedded: 1 });
});

test.each(['SIGINT', 'SIGKILL'])('a first embedding that gets %s keeps the rows and its work', async (signal) => {
  const world = worldWithModel();
  say(world, 'a', ...Array.from({ length: 100 }, (_, n) => `Count the penguins of colony ${n}.`));
  // The clock races, so that the first vectors are stored at once. The signal follows that second publishing.
  world.write(
    'preload.cjs',
    `const fs = require('node:fs/promises'), { rename } = fs, now = performance.now.bind(performance);
    performance.now = () => now() * 1e4;
    let published = 0;
    fs.rename = async (...args) => {
      await rename(...args);
      if (++published === 2) process.kill(process.pid, '${signal}');
    };`,
  );
  world.env.NODE_OPTIONS += ` --require ${JSON.stringify(world.path('preload.cjs'))}`;
  const child = world.start(['run']);
  const [said, [, diedOf]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([diedOf, said.join('').includes('The history is loaded')]).toEqual([signal, signal === 'SIGINT']);
  const { embedded, waiting } = await counts(world);
  expect([embedded > 0, waiting > 0, embedded + waiting]).toEqual([true, true, 100]);
  expect((await world.run()).passages_embedded).toBe(waiting);
});

test("a hook's run is followed by an embedding", async () => {
  const world = worldWithModel();
  say(world, 'a', BACKUP);
  await world.run();
  say(world, 'b', THEME);
  const args = [resolve('dist/bundle/background-process.cjs'), JSON.stringify({ at: Date.now() })];
  await once(spawn(process.execPath, args, { env: world.env }), 'exit');
  expect(await counts(world)).toEqual({ embedded: 2, waiting: 0 });
});

test("so is the viewer's", async () => {
  const world = worldWithModel();
  say(world, 'a', BACKUP);
  await world.run();
  const viewer = world.start(['ui', '--port', '0', '--no-open']);
  try {
    await once(viewer.stdout, 'data');
    say(world, 'a', BACKUP, THEME);
    await vi.waitUntil(async () => (await counts(world)).embedded === 2, { timeout: 60_000, interval: 200 });
    expect(existsSync(stateFile(world.db, 'failed'))).toBe(false);
  } finally {
    viewer.kill();
    await once(viewer, 'exit');
  }
});
