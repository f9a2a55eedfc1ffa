import { afterAll, beforeAll, expect, test } from 'vitest';
import { openArchive } from '../../library/index.js';
import { World } from '../support/world.js';

const demo = new World();
beforeAll(() => demo.run({ demo: true }));
afterAll(() => demo.dispose());

test('the demo loads with no problem, no unknown kind and a cost for every call', async () => {
  expect(await demo.rows('FROM problems')).toEqual([]);
  expect(await demo.rows('FROM _etl.unknown_kinds')).toEqual([]);
  expect(await demo.rows('SELECT model FROM usage WHERE estimated_cost_usd IS NULL')).toEqual([]);
});

test('three agents change one file', async () => {
  const sources = await demo.rows("SELECT DISTINCT source FROM edits WHERE path = 'src/cart/total.ts' ORDER BY 1");
  expect(sources.flat()).toEqual(['claude', 'codex', 'junie']);
});

test('the chat that was handed to Codex is one session', async () => {
  expect(await demo.rows("SELECT source, ide, git_branch FROM sessions WHERE title LIKE 'Swiss francs%'")).toEqual([
    ['codex', 'WebStorm2026.2', 'feature/switzerland'],
  ]);
});

test('the demo has a lesson of each sort', async () => {
  const archive = await openArchive(demo.db);
  const { commands, errors, corrections } = await archive.lessons().finally(() => archive.close());
  expect(commands).toMatchObject([{ with: '--runInBand', worked: 'npx vitest run src/cart', sessions: 2 }]);
  expect(errors).toContainEqual(expect.objectContaining({ project: 'forecast', command: 'pytest' }));
  expect(corrections).toMatchObject([{ refused: { kind: 'command', text: 'git add -A' } }]);
});
