// The threads that only the prompt history tells of.
import { expect, test } from 'vitest';
import * as c from '../../../fixtures/codex-log.js';
import { jsonl } from '../../../fixtures/stores.js';
import { codex } from '../../../sources/codex/source.js';
import { loadStates } from '../../support/scratch-store.js';
import { newWorld } from '../../support/world.js';

const typed = (session_id, ...texts) => texts.map((text, n) => ({ session_id, text, ts: c.T0 / 1000 + n }));
const HISTORY = { 'history.jsonl': jsonl([...typed(c.ROOT, 'add VAT', '!ls'), ...typed(c.uuid(200), '/model')]) };
const ROLLOUT = { [c.fileOf(c.ROOT)]: c.rollout([c.meta(c.ROOT), ...c.asked('add VAT please')]) };

test('a thread without a rollout has what was typed, and its name', async () => {
  const index = { 'session_index.jsonl': jsonl([{ id: c.ROOT, thread_name: 'Tax' }]) };
  const archive = await loadStates(codex, { ...HISTORY, ...index });
  expect(archive.select('kind', 'text', 'time', 'byPerson', 'standIn')).toEqual([
    ['prompt', 'add VAT', c.T0, false, true],
    ['command', 'ls', c.T0 + 1000, true, true],
  ]);
  expect(archive.about(`codex:${c.ROOT}`).title).toBe('Tax');
});

test('a rollout takes its place, whichever comes first', async () => {
  expect((await loadStates(codex, HISTORY, ROLLOUT)).texts).toEqual(['add VAT please']);
  expect((await loadStates(codex, ROLLOUT, HISTORY)).texts).toEqual(['add VAT please']);
});

test('it stays out while any project is excluded', async () => {
  const world = newWorld();
  world.write('codex/history.jsonl', HISTORY['history.jsonl']);
  world.write(`codex/${c.fileOf('other')}`, c.rollout([c.meta('other'), ...c.asked('hello')]));
  const sessions = async (exclude) => {
    world.configure({ exclude });
    await world.run({ codexRoots: [world.path('codex')] });
    return world.rows('SELECT session_id, prompts_only FROM sessions ORDER BY ALL');
  };
  expect(await sessions(['/src/secret'])).toEqual([['codex:other', false]]);
  expect(await sessions([])).toEqual([
    [`codex:${c.ROOT}`, true],
    ['codex:other', false],
  ]);
});
