import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { World } from '../../support/world.js';

const world = new World();
const json = async (...args: string[]) => JSON.parse((await world.call([...args, '--json'])).stdout);

beforeAll(async () => {
  const answer = `Widen it.\n${s.offeredPatch('src/Cart.java', 'Stop the overflow', 'int total;', 'BigDecimal total;')}`;
  const chat = s.chat('c', [s.asked('m1', 'the total wraps'), s.answered('m2', answer)]);
  world.write('jetbrains/Ide/workspace/w.xml', s.workspace([chat]));
  await world.run();
});
afterAll(() => world.dispose());

test('an offered patch is a proposed edit, and in no total', async () => {
  expect(await world.rows('SELECT path, lines_added, lines_removed FROM proposed_edits')).toEqual([
    ['src/Cart.java', 1, 1],
  ]);
  expect(await world.rows('FROM edits')).toEqual([]);
  expect((await json('stats')).total).toMatchObject({ edits: 0, lines_added: 0, lines_removed: 0 });
});

test('blame tells it from an edit and from a read', async () => {
  expect((await json('blame', 'Cart.java')).sessions).toMatchObject([
    { proposals: 1, edits: 0, reads: 0, lines_added: 0, changes: [], asked: ['the total wraps'] },
  ]);
  expect((await world.call(['blame', 'Cart.java'])).stdout).toContain(
    'Proposed a change to src/Cart.java (1 proposal)',
  );
});

test.each(['text', 'markdown'])('show --format %s has it once, as a diff', async (format) => {
  const { stdout } = await world.call(['show', 'c', '--format', format]);
  expect(stdout).toMatch(/Proposed.*src\/Cart\.java.*-int total;\s+\+BigDecimal total;/s);
  expect(stdout).not.toContain('llm-patch');
});
