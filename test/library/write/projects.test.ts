import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openArchive } from '../../../library/archive/archive.js';
import { forgetIn, importInto, index, onDisk, say, texts } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

/** A session in each of these folders, named by its key. */
function sessions(world, dirs) {
  for (const id of Object.keys(dirs)) say(world, id, id);
  index(world, Object.fromEntries(Object.entries(dirs).map(([id, dir]) => [id, [dir]])));
}

/** The checkout `shop`, and `hotfix`, a worktree that git made of it. */
function checkout(world) {
  const [main, linked] = [world.path('src/shop'), world.path('trees/hotfix')];
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args], {
      env: world.env,
      stdio: 'pipe',
    });
  git('init', main);
  git('-C', main, 'commit', '--allow-empty', '-m', 'start');
  git('-C', main, 'worktree', 'add', linked);
  return { main, linked };
}

const projects = async (world) => Object.fromEntries(await world.rows('SELECT native_id, project FROM sessions'));

async function selected(world, project) {
  const archive = await openArchive(world.db);
  const { sessions } = await archive.list({ project }).finally(archive.close);
  return sessions.map(({ session_id }) => session_id.slice('junie:'.length)).sort();
}

test('a worktree belongs to its main checkout, and its own name still selects it alone', async () => {
  const world = newWorld();
  const { main, linked } = checkout(world);
  world.write('src/shop/lib/.git', 'gitdir: ../.git/modules/lib\n');
  sessions(world, { main, linked, below: `${linked}/api`, named: `${main}-junie-wt-02`, submodule: `${main}/lib` });
  await world.run();
  expect(await projects(world)).toEqual({
    main: 'shop',
    linked: 'shop',
    below: 'api',
    named: 'shop',
    submodule: 'lib',
  });
  expect(await selected(world, main)).toEqual(['below', 'linked', 'main', 'named', 'submodule']);
  expect(await selected(world, 'hotfix')).toEqual(['linked']);
  expect(await selected(world, linked)).toEqual(['below', 'linked']);
});

test('a worktree is remembered once it is gone, also through an import, and not past its last session', async () => {
  const [world, other] = [newWorld(), newWorld()];
  const { linked } = checkout(world);
  sessions(world, { early: linked, other: '/src/other' });
  await world.run();
  world.remove('trees');
  sessions(world, { early: linked, late: linked });
  await world.run();
  await importInto(other, world.db);
  for (const one of [world, other])
    expect(await projects(one)).toEqual({ early: 'shop', late: 'shop', other: 'other' });
  await forgetIn(world, 'junie:early', 'junie:late');
  expect(onDisk(world, 'hotfix')).toBe(false);
});

test("an excluded project's worktree stays out after it is removed, and when a pattern hides its path", async () => {
  const world = newWorld();
  const { main, linked } = checkout(world);
  world.configure({ exclude: [main], redact: ['hotfix'] });
  sessions(world, { early: linked, own: '/src/own' });
  await world.run();
  world.remove('trees');
  sessions(world, { early: linked, late: `${linked}/api`, own: '/src/own' });
  await world.run();
  expect([await texts(world), onDisk(world, 'hotfix')]).toEqual([['own'], false]);
});

test('one Windows folder is one project however it is spelt, and other folders mind their case', async () => {
  const world = newWorld();
  sessions(world, { a: 'C:\\src\\shop', b: 'c:/SRC/Shop/', c: '/src/api', d: '/src/API' });
  await world.run();
  expect(await projects(world)).toEqual({ a: 'shop', b: 'shop', c: 'api', d: 'API' });
  expect([await selected(world, 'SHOP'), await selected(world, 'api')]).toEqual([['a', 'b'], ['c']]);
});

test('an alias joins a moved folder to its project at the next run, and taking it away undoes that', async () => {
  const world = newWorld();
  sessions(world, {
    oldest: '/a/cart',
    old: '/b/shop',
    part: '/b/shop/api',
    now: '/c/store',
    inner: '/d/app',
    mono: '/d/app/web',
  });
  await world.run();
  const before = await projects(world);
  world.configure({ projectAliases: { '/b/shop': '/c/store', '/a/cart': '/b/shop', '/d/app': '/d/app/web' } });
  expect(await world.run()).toMatchObject({ units_read: 0, run_id: expect.any(String) });
  expect(await selected(world, '/c/store')).toEqual(['now', 'old', 'oldest', 'part']);
  expect(await selected(world, '/b/shop')).toEqual(['old', 'part']);
  expect(await world.rows("SELECT DISTINCT project_root FROM sessions WHERE project = 'web'")).toEqual([
    ['/d/app/web'],
  ]);
  expect(await world.run()).toMatchObject({ run_id: null });
  world.configure({});
  await world.run();
  expect(await projects(world)).toEqual(before);
});

test('aliases that are not pairs of folders are refused', async () => {
  const world = newWorld();
  world.configure({ projectAliases: ['/old'] });
  await expect(world.run()).rejects.toThrow('needs old and new folders for "projectAliases"');
});
