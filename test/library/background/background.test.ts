import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readdirSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { stateFile } from '../../../library/background/folder.js';
import { loadedRoots } from '../../../library/background/loaded-roots.js';
import { paced, restMs } from '../../../library/background/pacing.js';
import type { RunRequest } from '../../../library/background/request.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { withLock } from '../../../sinks/duckdb/publish/lock.js';
import { readUnits } from '../../../sinks/duckdb/write/units.js';
import { say, texts } from '../../support/archive-probes.js';
import { worldThatSaid } from '../../support/shared-archive.js';
import { newWorld, type World } from '../../support/world.js';

const MIB = 2 ** 20;

/** The process that a hook starts, as a child whose end can be awaited. */
function start(world: World, request: RunRequest = {}, preload = ''): ChildProcess {
  world.write('preload.cjs', preload);
  const flags = preload ? ['--require', world.path('preload.cjs')] : [];
  const args = [resolve('dist/bundle/background-process.cjs'), JSON.stringify({ ...request, at: Date.now() })];
  const child = spawn(process.execPath, [...flags, ...args], { env: world.env });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

const isAlive = ({ exitCode, signalCode }: ChildProcess): boolean => exitCode === null && signalCode === null;
const ended = (children: ChildProcess[]) => Promise.all(children.filter(isAlive).map((child) => once(child, 'exit')));
const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 60_000 });

/** A run that has read the stores, and stays just short of publishing until its stdin ends. */
async function pausedRun(world: World): Promise<ChildProcess> {
  const pause = `const fs = require('node:fs/promises'), { rename } = fs;
    fs.rename = async (...args) => {
      console.error('paused');
      await new Promise((go) => process.stdin.on('end', go).resume());
      return rename(...args);
    };`;
  const child = start(world, {}, pause);
  await once(child.stderr, 'data');
  return child;
}

async function backgroundFault(world: World): Promise<string | undefined> {
  const { faults } = JSON.parse((await world.call(['doctor', '--json'])).stdout);
  return faults.find(({ code }) => code === 'background-run-failed')?.problem;
}

test('a request outlives its caller, and takes paths from the folder of that', async () => {
  const world = await worldThatSaid('old');
  say(world, 'b', 'new');
  const script = `import(process.argv[1]).then((m) => m.requestRun({ db: 'data/history.duckdb' }))`;
  const env = { ...world.env, DEJA_ETL_DB: '', DEJA_JUNIE_ROOT: 'junie' };
  const args = ['-e', script, resolve('dist/library/background/request.js')];
  expect(spawnSync(process.execPath, args, { env, cwd: world.dir }).status).toBe(0);
  await until(() => existsSync(stateFile(world.db, 'wrote')));
  expect(await texts(world)).toEqual(['old', 'new']);
});

test('of many requests during a run one waits, and it loads the last change', async () => {
  const world = await worldThatSaid('old');
  const first = await pausedRun(world);
  const others = [1, 2, 3].map(() => start(world));
  await until(() => others.filter(isAlive).length === 1);
  say(world, 'b', 'last');
  first.stdin.end();
  await ended([first, ...others]);
  expect(await texts(world)).toEqual(['old', 'last']);
  expect(await backgroundFault(world)).toBeUndefined();
});

test('a killed run is reported, and holds up no other', async () => {
  const world = await worldThatSaid('old');
  say(world, 'b', 'new');
  const first = await pausedRun(world);
  expect(await backgroundFault(world)).toBeUndefined();
  first.kill('SIGKILL');
  await ended([first]);
  expect(await backgroundFault(world)).toContain('killed');
  await ended([start(world)]);
  expect([await texts(world), await backgroundFault(world)]).toEqual([['old', 'new'], undefined]);
});

test('a failure is reported until a run ends well', async () => {
  const world = await worldThatSaid('old');
  world.write('data/history.duckdb.wal', 'stray');
  await ended([start(world)]);
  expect(await backgroundFault(world)).toContain('history.duckdb.wal');
  world.remove('data/history.duckdb.wal');
  await world.run();
  expect(await backgroundFault(world)).toBeUndefined();
});

test.each([{ exclude: ['diary'] }, { redact: ['acme_[0-9]+'] }])(
  'a run that cannot find the config file that had %j loads nothing, until one is typed',
  async (config) => {
    const world = newWorld();
    world.configure(config);
    say(world, 'a', 'old');
    await world.run();
    world.remove(world.config);
    say(world, 'b', 'acme_1');
    await ended([start(world)]);
    expect(await backgroundFault(world)).toContain('no config file');
    expect(await texts(world)).toEqual(['old']);
    world.cli(['run']);
    say(world, 'c', 'new');
    await ended([start(world)]);
    expect(await texts(world)).toEqual(['old', 'acme_1', 'new']);
  },
);

test('a folder that goes while the run waits for another writer is not made again', async () => {
  const world = await worldThatSaid('old');
  await withLock(world.db, async () => {
    const child = start(world);
    await until(() => existsSync(stateFile(world.db, 'running.lock')));
    world.remove('data');
    await ended([child]);
    expect(child.exitCode).toBe(0);
  });
  await ended([start(world)]);
  expect(existsSync(world.path('data'))).toBe(false);
});

test('a large archive rests after it was rewritten, but not after a run that found nothing', async () => {
  expect([1, 8, 28, 5000].map((mib) => restMs(mib * MIB))).toEqual([0, 0, 60_000, 900_000]);
  const db = newWorld().path('large');
  writeFileSync(db, '');
  truncateSync(db, 400 * MIB);
  const { signal } = new AbortController();
  for (const run_id of [null, 1]) expect(await paced(db, signal, async () => ({ run_id }))).toEqual({ run_id });
  const run = vi.fn(async () => ({ run_id: 2 }));
  const resting = paced(db, signal, run);
  // Had the first not been resting, it would have given up its place by the time that these have all been refused.
  for (let n = 0; n < 200; n++)
    expect(await paced(db, signal, run).finally(() => new Promise((go) => setTimeout(go, 5)))).toBeNull();
  expect(run).not.toHaveBeenCalled();
  utimesSync(stateFile(db, 'wrote'), 0, 0);
  expect(await resting).toEqual({ run_id: 2 });
});

test('the watch of a turn passes to the next prompt, and loads the turn when the log shows its end', async () => {
  const world = await worldThatSaid('old');
  const log = (...events: s.Fields[]): void =>
    appendFileSync(world.path('junie/a/events.jsonl'), s.junieLog(events, s.T0 + 9000));
  const claims = (): string[] => readdirSync(stateFile(world.db, '')).filter((name) => name.startsWith('turn-'));
  const after = { source: 'junie', session: 'a' };
  const first = start(world, { after });
  await until(() => existsSync(stateFile(world.db, '')) && claims().length > 0);
  const second = start(world, { after });
  log(s.prompt('p', 'is "TaskState" logged?'));
  await ended([first]);
  expect(isAlive(second)).toBe(true);
  log(s.live(s.result('r', 'It is.')));
  await ended([second]);
  expect([await texts(world), claims()]).toEqual([['old', 'is "TaskState" logged?', 'It is.'], []]);
});

test('the loaded roots leave out one that the archive has nothing from', async () => {
  const world = newWorld();
  say(world, 'a', 'old');
  await world.run();
  world.write('other/b/events.jsonl', s.junieLog([s.prompt('p', 'elsewhere')]));
  world.configure({ junieRoots: [world.path('junie'), world.path('other')], sources: ['junie'] });
  const [settings, units] = [await loadSettings(world), await world.open(readUnits)];
  expect(loadedRoots(settings, units, [])).toEqual({ source: ['junie'], junieRoots: [world.path('junie')] });
  expect(loadedRoots(settings, units, ['junie'])).toBeNull();
});

test('a root that a flag named stays loaded, and does not bring in the usual root around it', async () => {
  const world = newWorld();
  vi.stubEnv('JUNIE_HOME', world.path('home/.junie'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const named = world.path('home/.junie/sessions/some');
  world.write(`${named}/a/events.jsonl`, s.junieLog([s.prompt('p', 'named')]));
  await world.run({ source: 'junie', junieRoots: [named] });
  const units = await world.open(readUnits);
  expect(loadedRoots(await loadSettings(world), units, [])).toEqual({ source: ['junie'], junieRoots: [named] });
  world.configure({ junieRoots: [world.path('junie')] });
  expect(loadedRoots(await loadSettings(world), units, [])).toBeNull();
});
