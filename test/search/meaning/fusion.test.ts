import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { embedArchive } from '../../../library/write/embed.js';
import { type Filter, parseFilter } from '../../../query/filter.js';
import type { FilterOptions } from '../../../query/filter-options.js';
import { search } from '../../../query/search.js';
import { meaningOf } from '../../../search/meaning/meaning.js';
import { loadPassages } from '../../../search/meaning/store/read-vectors.js';
import { withoutSlips, wordingsOf } from '../../../search/meaning/subject.js';
import { parseQuery } from '../../../search/text/parse-query.js';
import { Database } from '../../../sinks/duckdb/engine.js';
import { callCommand } from '../../support/in-process.js';
import { newWorld, World } from '../../support/world.js';

/** A model that knows a few topics, each by these words. Its last dimension is for a text about none of them. */
const TOPICS = [/dark|black|night/gi, /invoice|bill/gi, /walrus|seal/gi, /kettle|teapot/gi];
const model = {
  async embed(texts: readonly string[]) {
    return texts.map((text) => {
      const counts = TOPICS.map((topic) => text.match(topic)?.length ?? 0);
      const isQuery = !text.endsWith('.');
      const all = [...counts, ...(counts.some(Boolean) ? [0, 0] : [Number(isQuery), Number(!isQuery)])];
      return Float32Array.from(all, (count) => count / Math.hypot(...all));
    });
  },
  knownShare: (word: string) => Number(word === 'party'),
};

const world = new World();
let db: Database;

function write(id: string, lines: readonly c.Line[], shared?: c.Line): void {
  world.write(`claude/${c.PROJECT}/${id}.jsonl`, c.log(id, lines, shared));
}

beforeAll(async () => {
  const later = { timestamp: '2026-10-05T10:00:00Z', gitBranch: 'themes' };
  write('theme', [
    c.user('t1', 'The invoice page loads too slowly.'),
    c.answer('t2', 'It is quick with the new index.'),
    c.user('t3', 'The login form hurts my eyes. Add a dark palette.', later),
    c.answer('t4', 'The form has a second palette.', {}, later),
  ]);
  write('wordy', [c.user('w1', 'Check the harbour, then the harbour again.')], { cwd: '/src/port' });
  write('about', [c.user('a1', 'A walrus swam into the old harbour this morning.')], { cwd: '/src/port' });
  write('printed', [
    c.user('p1', 'Please run all of the checks.'),
    ...c.bash('p2', 'make', 'fatal: teapot valve stuck open'),
  ]);
  write('tea', [c.user('k1', 'The kettle is stuck, and its valve is open.')]);
  write('russian', [c.user('r1', 'Почему teapot valve опять не работает на этой неделе после обновления?')]);
  const roots = { claudeRoots: [world.path('claude')] };
  await world.run(roots);
  await embedArchive(world.db, { id: 'topics', load: async () => model });
  write('fresh', [c.user('f1', 'The lighthouse is dark, so the lighthouse needs a bulb.')]);
  write('old', [c.user('o1', 'Paint the lighthouse before the long winter comes.')]);
  await world.run(roots);
  db = await Database.open(world.db, { access_mode: 'READ_ONLY' });
});
afterAll(() => {
  db.close();
  world.dispose();
});

async function ask(query: string, options: FilterOptions = {}, limit = 10, hidden: Partial<Filter> = {}) {
  const openMeaning = async () => meaningOf(await loadPassages(db, 'topics'), model, expect.unreachable);
  return search(db, query, { ...parseFilter(options), ...hidden }, limit, { openMeaning });
}

const idsOf = ({ hits }: { hits: readonly { session_id: string }[] }) => hits.map((hit) => hit.session_id.slice(7));
const byWords = (query: string) => search(db, query, parseFilter(), 10);

test('a hit with none of the words is partial, shows its nearest passage, and does not count as typed', async () => {
  const snippet = 'The login form hurts my eyes. Add a dark palette.';
  expect(await ask('black colours')).toMatchObject({
    meaning: true,
    total: 1,
    total_as_typed: 0,
    hits: [
      {
        session_id: 'claude:theme',
        partial: true,
        coverage: 0,
        found_by: 'meaning',
        matches: [{ seq: 2, kind: 'prompt', snippet, highlights: [] }],
      },
    ],
  });
  expect(await byWords('black colours')).toMatchObject({ meaning: false, total: 0, hits: [] });
  expect(await ask('zebra marmalade')).toMatchObject({ meaning: true, total: 0, hits: [] });
});

test('meaning reorders the sessions that have words, whatever the limit', async () => {
  expect(idsOf(await byWords('seal harbour'))).toEqual(['wordy', 'about']);
  const [all, one] = [await ask('seal harbour'), await ask('seal harbour', {}, 1)];
  expect([idsOf(all), all.total_as_typed]).toEqual([['about', 'wordy'], 2]);
  expect(one).toEqual({ ...all, hits: all.hits.slice(0, 1) });
});

test.each<[string, FilterOptions, string[]]>([
  ['black', { project: 'shop', source: 'claude', kind: 'prompt', since: '2026-10', branch: 'themes' }, ['theme']],
  ['black', { project: 'port' }, []],
  ['black', { source: 'junie' }, []],
  ['black', { kind: 'answer' }, []],
  ['black', { until: '2026-09' }, []],
  ['black', { branch: 'main' }, []],
  ['bill', { until: '2026-09', branch: 'main' }, ['theme']],
  ['bill', { since: '2026-10' }, []],
  ['black NOT palette', {}, []],
  ['black NOT walrus OR "old harbour"', {}, ['theme']],
  ['black "old harbour"', {}, ['about']],
  ['"black colours"', {}, []],
])('%s with %j finds %j', async (query, options, ids) => {
  expect(idsOf(await ask(query, options))).toEqual(ids);
});

test('meaning is not used where the filters leave no passage', async () => {
  expect(await ask('teapot', { kind: 'command' })).toMatchObject({ meaning: false, total: 1 });
});

test('a project that is hidden from agents is not found by meaning', async () => {
  expect(idsOf(await ask('seal'))).toEqual(['about']);
  expect(idsOf(await ask('seal', {}, 10, { withoutProjects: ['/src/port'] }))).toEqual([]);
});

test('sessions without vectors keep the places that their words give them', async () => {
  const { hits } = await ask('night lighthouse');
  expect(idsOf({ hits })).toEqual(['fresh', 'old', 'theme']);
  expect(hits.map(({ score }) => score)).toEqual(hits.map(({ score }) => score).sort((a, b) => b - a));
  const [words, both] = [idsOf(await byWords('teapot valve')), idsOf(await ask('teapot valve'))];
  expect([words[0], both[0]]).toEqual(['russian', 'russian']);
});

test('a pasted line finds where it was printed, not what it seems to be about', async () => {
  const [pasted, described] = [await ask('fatal: teapot valve jammed open'), await ask('teapot valve jammed open')];
  expect([idsOf(pasted)[0], idsOf(described)[0]]).toEqual(['printed', 'tea']);
});

test('a query in another language goes by words', async () => {
  for (const query of ['почему не работает teapot', 'warum ist der teapot kaputt'])
    expect(await ask(query)).toEqual(await byWords(query));
});

test('the model is given a slip corrected, but a real word and a name as they were typed', async () => {
  const { hits } = await ask('kettel');
  expect(hits[0].score).toBeGreaterThan((await byWords('kettel')).hits[0].score + 1);
  const knows = (word: string) => word === 'party';
  expect(withoutSlips('party  lenght, getColour', 'part  length, getcolor', knows)).toBe('party  length, getColour');
});

test('the model reads no operator, nor what is ruled out', () => {
  expect(wordingsOf(parseQuery('why is maxPoolSize* OR "the limit" low NOT kafka OR "rabbit mq"'))).toEqual([
    'why is maxPoolSize the limit low',
    'max pool size limit low',
  ]);
});

test.each([
  ['throws', () => Promise.reject(new Error('bad node'))],
  ['gives no numbers', async () => [Float32Array.of(Number.NaN)]],
])('a model that loads and then %s leaves the words', async (_, embed) => {
  const onDamage = vi.fn();
  const openMeaning = async () => meaningOf(await loadPassages(db, 'topics'), { ...model, embed }, onDamage);
  expect(await search(db, 'walrus', parseFilter(), 10, { openMeaning })).toEqual(await byWords('walrus'));
  expect(onDamage).toHaveBeenCalledOnce();
});

test('a model that is damaged, or has gone, leaves the words and one line', async () => {
  const { status, stdout, stderr } = await world.call(['search', 'walrus', '--json']);
  expect([status, JSON.parse(stdout).meaning, idsOf(JSON.parse(stdout))]).toEqual([0, false, ['about']]);
  expect(stderr).toMatch(/^.*is not there.*`deja-etl install meaning`.*\n$/);
  expect((await world.call(['search', 'walrus', '--no-meaning'])).stderr).toBe('');

  const damaged = newWorld();
  damaged.copyArchive(world.db);
  damaged.write('models/deja-etl-meaning/installed.json', '{');
  damaged.env.DEJA_ETL_MODELS = damaged.path('models');
  const line = expect.stringMatching(/^.*unreadable.*`deja-etl install meaning`.*\n$/);
  expect(await damaged.call(['search', 'walrus'])).toMatchObject({ status: 0, stderr: line });
});

test('a terminal is told of meaning when no session has all the words', async () => {
  const plain = newWorld();
  plain.write(`claude/${c.PROJECT}/a.jsonl`, c.log('a', [c.user('a1', 'A walrus swam by.')]));
  await plain.run({ claudeRoots: [plain.path('claude')] });
  const surroundings = { env: plain.env, cwd: plain.dir, input: '', isTTY: true };
  const isTold = async (...args: string[]) =>
    (await callCommand(['search', ...args], surroundings)).stderr.includes('install meaning');
  expect((await plain.call(['search', 'zebra'])).stderr).not.toContain('install meaning');
  const queries = [['zebra'], ['walrus', 'zebra'], ['walrus'], ['zebra', '--no-meaning'], ['zebra', '--json']];
  const told: boolean[] = [];
  for (const args of queries) told.push(await isTold(...args));
  expect(told).toEqual([true, true, false, false, false]);
});
