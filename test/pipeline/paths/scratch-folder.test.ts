import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { prompt } from '../../../fixtures/stores.js';
import { newWorld } from '../../support/world.js';

test.skipIf(process.platform === 'win32')('a scratch folder goes when its whole process group is killed', async () => {
  const world = newWorld();
  const temporary = world.path(`it's a "$folder"`);
  mkdirSync(temporary);
  const script = `
    import { writeFileSync } from 'node:fs';
    import { scratchFolder } from '${pathToFileURL('dist/pipeline/paths/scratch-folder.js')}';
    writeFileSync(scratchFolder().folder + '/store.db', 'a token');
    console.log('copied');
    process.stdin.resume();`;
  const env = { ...world.env, TMPDIR: temporary };
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], { env, detached: true });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  expect(readdirSync(temporary, { recursive: true })).toHaveLength(2);
  process.kill(-Number(child.pid), 'SIGKILL');
  await expect.poll(() => readdirSync(temporary), { timeout: 20_000 }).toEqual([]);
});

test.each([[['run']], [['forget', 'a', '--yes']]])('%s removes what dead processes left, and no more', async (args) => {
  const world = newWorld();
  world.junie('a', [prompt('p', 'a walrus')]);
  await world.run();
  world.env.TMPDIR = world.env.TEMP = world.path('tmp');
  const dead = spawnSync(process.execPath, ['--version']).pid;
  const ofReusedId = `tmp/deja-etl-scratch-${process.pid}-reused`;
  const abandoned = [`tmp/deja-etl-scratch-${dead}-aB3dE6`, `data/deja-etl-scratch-${dead}-aB3dE6`, ofReusedId];
  const kept = [`tmp/deja-etl-scratch-${process.pid}-living`, `tmp/deja-etl-${dead}-backup`];
  for (const folder of [...abandoned, ...kept]) world.write(`${folder}/copy`, 'a walrus');
  utimesSync(world.path(ofReusedId), 0, 0);
  expect((await world.call(args)).status).toBe(0);
  expect([...abandoned, ...kept].filter((folder) => existsSync(world.path(folder)))).toEqual(kept);
});
