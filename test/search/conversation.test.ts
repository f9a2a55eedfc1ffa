import { afterAll, beforeAll, expect, test } from 'vitest';
import { outcomesOf, tableOf } from '../../bench/ranking.js';
import * as s from '../../fixtures/stores.js';
import { type Archive, openArchive } from '../../library/archive/archive.js';
import { layOut } from '../../pipeline/merge/layout.js';
import { BULK, documentsOf } from '../../search/index/documents.js';
import { World } from '../support/world.js';

const world = new World();
let archive: Archive;

beforeAll(async () => {
  world.junie('about', [
    s.prompt('p', 'what is wrong with the nightly job?'),
    s.live(s.result('r', 'The scheduler skipped it. I gave the scheduler a longer lease.')),
  ]);
  const searches = Array.from({ length: 12 }, (_, n) => s.live(s.terminal(`c${n}`, `grep scheduler part${n}`)));
  world.junie('passing', [s.prompt('p', 'rename the tables'), ...searches, s.live(s.result('r', 'Renamed them.'))]);
  world.junie('printed', [
    s.prompt('p', 'deploy'),
    s.live(s.terminal('c', 'make', { output: 'fatal: lease of the scheduler has expired on node alpha' })),
  ]);
  await world.run();
  archive = await openArchive(world.db);
});

afterAll(async () => {
  await archive.close();
  world.dispose();
});

const ranked = async (query) => (await archive.search(query)).hits.map(({ session_id }) => session_id);

test('what was said counts for more than commands, and those for more than output', async () => {
  expect(await ranked('scheduler')).toEqual(['junie:about', 'junie:passing', 'junie:printed']);
});

test('a pasted line finds where it was printed, though another session talks of its words', async () => {
  expect((await ranked('nightly: lease of the scheduler has expired on node beta'))[0]).toBe('junie:printed');
});

test("the conversation is the person's words, the plans, the last answers and the edited files", () => {
  const said = [
    { kind: 'prompt', text: 'typed' },
    { kind: 'answer', text: 'about to look' },
    { kind: 'edit', path: 'edited.ts', diff: '+a' },
    { kind: 'answer', text: 'last of the turn' },
    { kind: 'reply', text: 'to a sub-agent', subagent: 'a' },
    { kind: 'answer', text: 'of a sub-agent', subagent: 'a' },
    { kind: 'prompt', text: 'of a program', generated: true },
    { kind: 'prompt', text: 'Implement the following plan:\n\n# Move it', generated: true },
    { kind: 'plan', text: 'planned' },
    { kind: 'thought', text: 'thought' },
  ];
  const entries = said.map((entry) => ({ time: null, copyOf: null, subagent: null, text: null, path: null, ...entry }));
  const documents = documentsOf('titled', layOut({ facts: {}, entries }));
  expect(documents.filter(({ inConversation }) => inConversation).map(({ text }) => text.split('\n')[0])).toEqual([
    'titled',
    'typed',
    'edited.ts',
    'last of the turn',
    'Implement the following plan:',
    'planned',
  ]);
  expect(documents.filter(({ field }) => field & BULK)).toMatchObject([{ inConversation: 0 }]);
});

test('the benchmark of ranking counts first places, and those among five, by style', async () => {
  const outcomes = await outcomesOf(archive, [
    { query: 'scheduler', relevant: ['about'], style: 'word' },
    { query: 'scheduler', relevant: ['junie:printed'], style: 'word' },
    { query: 'zzyzx', relevant: ['about'], style: 'nonsense' },
  ]);
  expect(
    tableOf(outcomes)
      .slice(1)
      .map((line) => line.replace(/ +/g, ' ')),
  ).toEqual(['word 2 50.0 / 100.0 not used', 'nonsense 1 0.0 / 0.0 not used', 'all 3 33.3 / 66.7 not used']);
});
