import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { beside, digest, say, TIDY, texts } from '../../support/archive-probes.js';
import { worldThatSaid } from '../../support/shared-archive.js';
import { BIN, type World } from '../../support/world.js';

const NOBODY = 65_534;

/** An archive of one session, and a store with a second. */
async function behind(): Promise<World> {
  const world = await worldThatSaid('old');
  say(world, 'b', 'new');
  return world;
}

/** Starts the command, which runs `action` just before a call of `fs/promises`. A timer would not hit the same moment twice. */
function startWith(world: World, args: string[], call: string, action: string) {
  const preload = `
    import fs from 'node:fs/promises';
    import { syncBuiltinESMExports } from 'node:module';
    const original = fs.${call};
    fs.${call} = async (...args) => { ${action}; return original(...args); };
    syncBuiltinESMExports();`;
  const { NODE_OPTIONS } = world.env;
  world.env.NODE_OPTIONS = `${NODE_OPTIONS} --import=data:text/javascript;base64,${btoa(preload)}`;
  const child = world.start(args);
  world.env.NODE_OPTIONS = NODE_OPTIONS;
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test.each([
  ['with the copy just made', ['run'], 'chmod', ['old']],
  ['with the snapshot ready', ['run'], 'rename', ['old']],
  ['before it clears up', ['run'], 'rm', ['old', 'new']],
  ['while forget purges', ['forget', 'a', '--yes'], 'rm', ['old']],
])('kill -9 %s leaves a whole archive, and the next run clears what was left', async (_, args, call, held) => {
  const world = await behind();
  const child = startWith(world, args, call, "process.kill(process.pid, 'SIGKILL')");
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  expect(await texts(world)).toEqual(held);
  expect(beside(world)).toContain('history.duckdb.staging');
  await world.run();
  expect([await texts(world), beside(world)]).toEqual([['old', 'new'], TIDY]);
});

test('Ctrl-C leaves the archive as it was and nothing beside it, and the process dies of the signal', async () => {
  const world = await behind();
  const before = digest(world.db);
  const child = startWith(world, ['run'], 'copyFile', "process.kill(process.pid, 'SIGINT')");
  const [stderr, exit] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([stderr, exit]).toEqual(['Stopped. The archive is as it was.\n', [null, 'SIGINT']]);
  expect([digest(world.db), beside(world)]).toEqual([before, TIDY]);
});

test('a second run that cannot wait says who holds the lock, and neither it nor a reader disturbs the first', async () => {
  const world = await behind();
  const pause = "console.error('paused'); await new Promise((go) => process.stdin.on('end', go).resume())";
  const first = startWith(world, ['run'], 'rename', pause);
  await once(first.stderr, 'data');
  await expect(world.run({ lockWaitMs: 200 })).rejects.toThrow(new RegExp(`being written by .*PID ${first.pid}`));
  expect(await texts(world)).toEqual(['old']);
  first.stdin.end();
  expect(await once(first, 'exit')).toEqual([0, null]);
  expect([await texts(world), beside(world)]).toEqual([['old', 'new'], TIDY]);
});

test('a second run waits for the lock, can be stopped, and loads what came during its wait', async () => {
  const world = await behind();
  const pause = "console.error('paused'); await new Promise((go) => process.stdin.on('end', go).resume())";
  const first = startWith(world, ['run'], 'rename', pause);
  await once(first.stderr, 'data');
  const stop = new AbortController();
  await expect(world.run({ signal: stop.signal, onWait: () => stop.abort() })).rejects.toThrow('aborted');
  const holders: string[] = [];
  const onWait = (holder: string): void => {
    holders.push(holder);
    say(world, 'c', 'newer');
    first.stdin.end();
  };
  expect(await world.run({ onWait })).toMatchObject({ sessions_added: 1 });
  expect(holders).toEqual([expect.stringContaining(`PID ${first.pid}`)]);
  expect([await texts(world), beside(world)]).toEqual([['old', 'new', 'newer'], TIDY]);
});

test('two callers of the library in one process take turns', async () => {
  const world = await behind();
  const results = await Promise.all([world.run(), world.run()]);
  expect(results.map(({ sessions_added }) => sessions_added).sort()).toEqual([0, 1]);
});

test('two callers of the library in one process are kept apart too', async () => {
  const world = await behind();
  const results = await Promise.allSettled([world.run({ lockWaitMs: 0 }), world.run({ lockWaitMs: 0 })]);
  const reasons = results.flatMap((result) => (result.status === 'rejected' ? String(result.reason) : []));
  expect(reasons).toEqual([expect.stringContaining('being written by this process')]);
  expect(await texts(world)).toEqual(['old', 'new']);
});

test('a damaged lock is named, and a caller that lives on lets go of the new one', async () => {
  const world = await behind();
  const lock = readFileSync(`${world.db}.lock`);
  for (const damaged of ['', 'notes', lock.fill(1, 4096)]) {
    world.write(`${world.db}.lock`, damaged);
    await expect(world.run()).rejects.toThrow(/Cannot take the lock[\s\S]*delete it/);
  }
  world.remove(`${world.db}.lock`);
  expect(await world.run()).toMatchObject({ sessions_added: 1 });
  expect(world.cli(['run', '--quiet'])).toEqual({ status: 0, stdout: '', stderr: '' });
});

test.each([
  ['the copy', 0.5],
  ['the new rows', 1],
])('a disk with no room for %s gives exit 2 and costs nothing', async (_, share) => {
  const world = await behind();
  const before = digest(world.db);
  // A POSIX shell counts the limit on a file's size in blocks of 512 bytes.
  const script = `ulimit -f ${Math.ceil((share * statSync(world.db).size) / 512)}; exec "$@"`;
  const full = spawnSync('sh', ['-c', script, 'sh', process.execPath, BIN, 'run'], {
    env: world.env,
    encoding: 'utf8',
  });
  expect([full.status, full.stderr]).toEqual([
    2,
    expect.stringMatching(/^Cannot write beside[\s\S]*archive is as it was/),
  ]);
  expect([digest(world.db), beside(world)]).toEqual([before, TIDY]);
  expect(await world.run()).toMatchObject({ sessions_added: 1 });
});

test('an account other than root, which file modes bind, can run again and forget', async ({ skip }) => {
  const world = await behind();
  const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const names = ['.', ...readdirSync(world.dir, { recursive: true, encoding: 'utf8' })];
  if (account) for (const name of names) chownSync(world.path(name), NOBODY, NOBODY);
  const node = (...args: string[]) =>
    spawnSync(process.execPath, args, { ...account, env: world.env, cwd: world.dir, encoding: 'utf8' });
  skip(node('--check', BIN).status !== 0, 'the checkout or Node is closed to other accounts');
  expect(node(BIN, 'run')).toMatchObject({ status: 0, stderr: '' });
  expect(node(BIN, 'forget', 'a', '--yes')).toMatchObject({ status: 0, stderr: '' });
  expect(await texts(world)).toEqual(['new']);
});
