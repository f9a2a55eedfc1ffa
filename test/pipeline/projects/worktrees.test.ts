import { expect, test } from 'vitest';
import { joinNamesakes } from '../../../pipeline/projects/namesakes.js';
import { PrivateList, unlisted } from '../../../pipeline/projects/private-list.js';
import { ProjectFinder } from '../../../pipeline/projects/project-finder.js';
import { inProjects } from '../../../pipeline/projects/projects.js';
import { counterpartOf } from '../../../pipeline/projects/worktree-paths.js';
import { claims } from '../../../sources/decoders/claim.js';
import { newWorld } from '../../support/world.js';

const finderOf = (aliases = {}) => new ProjectFinder([], new Map(Object.entries(aliases)));
const onWindows = (path: string) => `C:${path.replace('/home/', '/Users/').replaceAll('/', '\\')}`;

function rootsOf(dirs: string[], aliases = {}): string[] {
  const finder = finderOf(aliases);
  const projects = dirs.map((dir) => finder.projectIn(dir));
  return projects.map(joinNamesakes(projects));
}

const isListed = (project, list) => new PrivateList(list).covers(project);
const SHOP = '/home/ann/src/shop';
const CODEX = '/home/ann/.codex/worktrees/9f3c/shop';
const CITY = '/home/ann/conductor/workspaces/shop/oslo';

test.each([
  `${SHOP}/.worktrees/7`,
  `${SHOP}/.worktrees/ann/vat`,
  `${SHOP}/.trees/vat`,
  `${SHOP}/.claude-worktrees/vat`,
  `${SHOP}/.agents/worktrees/vat`,
  `${SHOP}/.claude/worktrees/vat`,
  `${SHOP}/.gemini/worktrees/vat`,
  `${SHOP}/.kilo/worktrees/vat`,
  `${SHOP}/.conductor/oslo`,
  `${SHOP}.worktrees/copilot-worktree-1`,
  `${SHOP}__worktrees/vat`,
  `${SHOP}-worktrees/fix/vat`,
  `${SHOP}.worktrees/a/.claude/worktrees/b`,
  CITY,
  `${CITY}/.claude/worktrees/b`,
  '/home/ann/conductor/workspaces/shop-v1/oslo-v2',
  CODEX,
  '/home/ann/.cline/worktrees/9f3c/shop',
  '/home/ann/Library/Caches/JetBrains/Air/agents/air/task-1/shop',
  '/var/tmp/vibe-kanban/worktrees/9f3c-vat/shop',
  '/home/ann/.cursor/worktrees/shop/xyz',
  '/home/ann/.cursor/worktrees/shop__Workspace_/xyz',
  '/home/ann/.windsurf/worktrees/shop/shop-9f3c',
  '/home/ann/.t3/worktrees/shop/vat',
  '/home/ann/.copilot/repos/copilot-worktrees/shop/ann-blue-moon',
  '/home/ann/.superset/worktrees/shop/fix/vat',
  '/home/ann/.config/superpowers/worktrees/shop/vat',
  '/home/ann/.claude-worktrees/shop/calm-noether',
  '/home/ann/.worktrees/shop/vat',
  '/home/ann/worktrees/shop/vat',
])('%s and its subfolders belong to the checkout', (dir) => {
  expect(rootsOf([dir, `${dir}/api/db/`, SHOP])).toEqual([SHOP, SHOP, SHOP]);
  expect(rootsOf([dir, SHOP].map(onWindows))).toEqual([SHOP, SHOP].map(onWindows));
  expect(finderOf().projectIn(dir).name).toMatch(/^shop/);
  for (const entry of ['SHOP', SHOP])
    expect(finderOf().entriesFor(finderOf().projectIn(dir), [entry])).toEqual([entry]);
  expect(isListed(finderOf().projectIn(dir), ['/home/ann/src/blog', 'blog', `${SHOP}/secret`])).toBe(false);
});

test.each([
  '/home/ann/.claude/worktrees/vat',
  '/home/ann/.worktrees/vat',
  '/home/ann/src/git-worktrees/vat',
  '/home/ann/src/worktrees/vat',
  '/home/ann/src/shop-worktrees',
  '/home/ann/src/conductor/server/api',
  '/home/ann/.local/share/opencode/worktree/9f3c/calm-owl',
  '/home/ann/.superset/worktrees/2a922347-0000-4000-8000-1fda786de7e3/vat',
])('%s names no checkout', (dir) => {
  expect(rootsOf([dir])).toEqual([dir]);
});

test('a name joins one checkout in the same home, or none', () => {
  const standIn = '/home/ann/.codex/worktrees/shop';
  expect(rootsOf([CODEX, '/home/bob/shop', SHOP, `${SHOP}/shop`])[0]).toBe(SHOP);
  expect(rootsOf([CODEX, '/srv/shop'])[0]).toBe('/srv/shop');
  expect(rootsOf([CODEX, `${SHOP}/.worktrees/7`])[0]).toBe(SHOP);
  expect(rootsOf([CODEX, '/home/bob/shop'])[0]).toBe(standIn);
  expect(rootsOf([CODEX, SHOP, '/home/ann/tmp/shop'])[0]).toBe(standIn);
  expect(rootsOf([CODEX, SHOP], { [SHOP]: '/code/store' })[0]).toBe('/code/store');
  expect(rootsOf([CITY, CITY.replace('shop', 'shop-v1'), CODEX])).toEqual([standIn, standIn, standIn]);
  expect(rootsOf([CITY.replace('shop', 'shop-v1'), SHOP, `${SHOP}-v1`])[0]).toBe(`${SHOP}-v1`);
});

test.each([
  [{ '/old/*': SHOP }, '/old/one', SHOP],
  [{ '/old/*': SHOP }, '/old/one/api', `${SHOP}/api`],
  [{ '/old/*': SHOP }, '/old', '/old'],
  [{ '/old/*': SHOP, '/old/blog': '/blog' }, '/old/blog', '/blog'],
  [{ '/home/ann/src/*': SHOP }, `${SHOP}/api`, `${SHOP}/api`],
  [{ 'C:\\Old\\*': SHOP }, '\\\\?\\c:\\old\\one', SHOP],
  [{ '/old/cart': SHOP }, '/old/cart.worktrees/vat', SHOP],
  [{ '/src/all-worktrees/*': SHOP }, '/src/all-worktrees/vat', SHOP],
  [{ '/home/ann/conductor/workspaces/shop': '/code/store' }, CITY, '/code/store'],
  [{ '/home/ann/conductor/workspaces/shop/*': '/code/store' }, CITY, '/code/store'],
])('the aliases %j take %s to %s', (aliases, dir, root) => {
  expect(rootsOf([dir], aliases)).toEqual([root]);
});

test("the store's word overrules a path, and holds for other sessions there", () => {
  const finder = finderOf();
  const project = finder.projectOf(claims([1], { projectDir: CODEX, checkout: '/oss/shop' }));
  expect([project.root, finder.projectIn(CODEX).root]).toEqual(['/oss/shop', '/oss/shop']);
  expect(finder.entriesFor(project, [SHOP, '/oss'])).toEqual(['/oss']);
  finder.projectOf(claims([1], { projectDir: '/home/ann', checkout: SHOP }));
  expect(finder.projectIn('/home/ann/blog').name).toBe('blog');
});

test('a list covers what a worktree may be, and a selector only what it is', () => {
  const project = (dir: string) => finderOf().projectIn(dir);
  for (const dir of [`${CODEX}/secret/a`, `${SHOP}/.worktrees/ann/vat/secret`]) {
    expect([isListed(project(dir), [`${SHOP}/secret`]), inProjects(project(dir), [`${SHOP}/secret`])]).toEqual([
      true,
      false,
    ]);
  }
  expect(inProjects(project(CODEX), [SHOP])).toBe(false);
  expect(unlisted([CODEX, SHOP, '/oss/shop'].map(project), ['/home/ann/src']).map(({ dir }) => dir)).toEqual([
    '/oss/shop',
  ]);
});

test('an entry covers the worktrees of its old name, and of a project that lies in it on the disk', () => {
  const world = newWorld();
  world.write('clients/shop/README', '');
  const finder = finderOf({ '/old/shop': '/code/store' });
  const covering = ['store', world.path('clients')];
  expect(finder.entriesFor(finder.projectIn(CODEX), [...covering, world.path('oss')])).toEqual(covering);
});

test('a file in a worktree has its place in the checkout, and a live folder selects by name if it must', () => {
  expect(finderOf().projectAt(`${SHOP}/.worktrees/7/db/a.ts`).root).toBe(`${SHOP}/db/a.ts`);
  expect(finderOf().projectOnDisk(`${CITY}/api`).root).toBe('shop');
  expect(counterpartOf(`${CITY}/api/db`, SHOP)).toBe(CITY);
  expect(counterpartOf(`${CITY}/api`, `${SHOP}/api`)).toBe(`${CITY}/api`);
  expect(counterpartOf(`${SHOP}/.worktrees/ann/vat`, SHOP)).toBe(`${SHOP}/.worktrees/ann/vat`);
});
