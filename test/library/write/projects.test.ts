import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openArchive } from '../../../library/archive/archive.js';
import { forgetIn, importInto, index, onDisk, say, tamper, texts } from '../../support/archive-probes.js';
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

const roots = async (world) => Object.fromEntries(await world.rows('SELECT native_id, project_root FROM sessions'));

test('a worktree that is known by name joins its project on the night that this turns up', async () => {
  const world = newWorld();
  const early = { codex: '/home/ann/.codex/worktrees/9f/shop/api', city: '/home/ann/conductor/workspaces/shop/oslo' };
  sessions(world, early);
  await world.run();
  expect(await projects(world)).toEqual({ codex: 'shop', city: 'shop' });
  sessions(world, { ...early, main: '/home/ann/src/shop', bob: '/home/bob/src/shop' });
  await world.run();
  expect(await selected(world, '/home/ann/src/shop')).toEqual(['city', 'codex', 'main']);

  // With a second checkout there is no telling whose they were, so forgetting one takes neither.
  sessions(world, { ...early, main: '/home/ann/src/shop', bob: '/home/bob/src/shop', clone: '/home/ann/tmp/shop' });
  await world.run();
  expect(await selected(world, '/home/ann/src/shop')).toEqual(['main']);
  expect(await selected(world, 'shop')).toEqual(['bob', 'city', 'clone', 'codex', 'main']);
  expect(await world.run()).toMatchObject({ run_id: null });
});

test('an upgrade gives stored sessions their checkout, with no log to read', async () => {
  const world = newWorld();
  sessions(world, { tree: '/src/shop/.worktrees/me/tax' });
  await world.run();
  world.remove('junie/index.jsonl');
  world.remove('junie/tree');
  await tamper(
    world,
    `UPDATE _etl.sessions SET project_root = project_dir, project = 'tax';
    UPDATE _etl.meta SET value = 'earlier' WHERE key = 'projects_version'`,
  );
  await world.run();
  expect(await roots(world)).toEqual({ tree: '/src/shop' });
});

test('an excluded folder keeps out the worktrees of the projects in it, in any order and on later nights', async () => {
  const world = newWorld();
  world.configure({ exclude: ['/home/ann/clients'] });
  const first = {
    a: '/home/ann/.codex/worktrees/1/acme',
    m: '/home/ann/clients/acme/api',
    own: '/home/ann/.codex/worktrees/2/blog',
    z: '/home/ann/conductor/workspaces/acme/oslo',
  };
  sessions(world, first);
  await world.run();
  expect(await texts(world)).toEqual(['own']);
  world.remove('junie/m');
  sessions(world, { late: '/home/ann/.cursor/worktrees/acme/xyz', own: first.own });
  await world.run();
  expect(await texts(world)).toEqual(['own']);

  world.configure({});
  await world.run();
  expect(await texts(world)).toContain('late');
  expect(await world.rows('FROM _etl.worktrees')).toEqual([]);
});

test('a run and doctor point out the aliases that match nothing', async () => {
  const world = newWorld();
  sessions(world, { one: '/old/trees/one', first: '/a/cart', secret: '/old/diary' });
  const idle = { '/old/tres/*': '/src/shop', '/old/*/one': '/src/shop' };
  const working = { '/old/trees/*': '/src/shop', '/a/cart': '/b/cart', '/b/cart': '/src/shop', '/old/diary': '/diary' };
  world.configure({ projectAliases: { ...working, ...idle }, exclude: ['/diary'] });
  const { unmatched_entries } = await world.run();
  expect(unmatched_entries).toEqual(Object.keys(idle).map((entry) => ({ key: 'projectAliases', entry })));
  expect(await roots(world)).toEqual({ one: '/src/shop', first: '/src/shop' });
  expect((await world.call(['doctor'])).stdout).toContain('"/old/tres/*" under "projectAliases"');
});
