import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { type Archive, openArchive } from '../../library/archive/archive.js';
import { World } from '../support/world.js';

const world = new World();
let archive: Archive;
const printed = (output) => [s.prompt('p', 'try it'), s.live(s.terminal('a', 'make', { output }))];
const said = (...texts) => texts.map((text, n) => s.prompt(`p${n}`, text));
const filler = 'one more sentence of filler. '.repeat(60);

const SESSIONS = {
  compiler: printed('ok\nledger.go:17:2: declared and not used: retryBudget\nFAIL'),
  chatter: said('the retryBudget is used in ledger.go, where it is declared', 'used, declared: retryBudget'),
  workspace: printed('open: no workspace found for "/srv/ci/checkout"'),
  demo: said('look in /home/dev/demo'),
  assertion: printed('result SHOULD NOT contain markup'),
  watchdog: said('the kafka watchdog misses a rebalance'),
  cart: said('empty the cart'),
  card: said('charge the card'),
  stub: printed('stub stub stub\nstub server ready'),
  stuck: said('the deploy is stuck, and stays stuck'),
  misspelt: printed('warning: lenght unknown'),
  length: said('limit the length of a name', 'what length is enough?', 'any length'),
  rare: [s.prompt('p', 'go on'), s.live(s.result('r', 'Switched to the thumbsail library.'))],
  '260915-140237-p7qx': said('tune the cache'),
  mention: said('go on from 140237-p7qx, as 140237-p7qx did'),
  about: said('speed up the thumbnail job', filler),
  aside: said(filler, 'speed up the thumbnail job'),
  gallery: said('one more thumbnail'),
  cpp: said('port it to C++17 with g++'),
  sharp: said('port it to C#.'),
  plain: said('port it to C: for (; i < n; i++) in notepad++'),
  russian: said('исправь новую ошибку подключения'),
  thai: said('การชำระเงินล้มเหลวเมื่อฐานข้อมูลทำงานช้า'),
  image: said(`banner data:image/png;base64,${'iVBORw0KGgo'.repeat(9)}+zebra/AAAA== crooked`),
};

beforeAll(async () => {
  for (const [name, events] of Object.entries(SESSIONS)) world.junie(name, events);
  const offer = s.offeredPatch('Sum.java', 'Stop the overflow', 'int total;', 'BigDecimal total;');
  world.write('jetbrains/Ide/workspace/w.xml', s.workspace([s.chat('c', [s.answered('m', offer)])]));
  await world.run();
  archive = await openArchive(world.db);
});

afterAll(async () => {
  await archive.close();
  world.dispose();
});

const nameOf = (hit) => hit.session_id.split(':')[1];

describe('a pasted line', () => {
  test.each([
    ['./cmd/ledger.go:240:9: declared and not used: retryBudget', 'compiler'],
    ['open: no workspace found for "/home/dev/demo"', 'workspace'],
    ['result SHOULD NOT contain markup', 'assertion'],
  ])('%s', async (query, first) => {
    const { hits, total_as_typed } = await archive.search(query);
    expect(nameOf(hits[0])).toBe(first);
    expect(hits[0].matches[0].kind).toBe('command');
    expect(total_as_typed).toBeGreaterThan(0);
  });
});

test('a session that opens with the words comes before one that gets to them later', async () => {
  expect((await archive.search('thumbnail job')).hits.map(nameOf)).toEqual(['about', 'aside', 'gallery']);
});

describe('when no session has it as typed', () => {
  test.each([
    ['kafak rebalnace', 'kafka rebalance', ['watchdog']],
    ['KafkaRebalanceWatchdog', null, ['watchdog']],
    ['"watchdog kafka"', null, ['watchdog']],
    ['"zzyzx" watchdog', null, ['watchdog']],
    ['"kafak"', null, []],
    ['"KafkaRebalanceWatchdog"', null, []],
    ['kafak NOT watchdog', 'kafka NOT watchdog', []],
  ])('%s', async (query, corrected, names) => {
    const result = await archive.search(query);
    expect(result).toMatchObject({ corrected, total: names.length, total_as_typed: 0 });
    expect(result.hits.map((hit) => [nameOf(hit), hit.partial])).toEqual(names.map((name) => [name, true]));
  });

  test('a correction that is not clear is only suggested, though every near word is searched for', async () => {
    const { hits, ...result } = await archive.search('carz');
    expect(result).toMatchObject({ total_as_typed: 0, suggestion: 'card', corrected: null });
    expect(hits.map(nameOf).sort()).toEqual(['card', 'cart']);
  });

  test.each([
    ['stuk', 'stuck', 'stuck'],
    ['empty carz', 'cart', 'empty cart'],
    ['charge carz', 'card', 'charge card'],
  ])('the ranking chooses among the words near %s', async (query, first, corrected) => {
    const { hits, ...result } = await archive.search(query);
    expect([nameOf(hits[0]), hits[0].found_by]).toEqual([first, 'correction']);
    expect(result.corrected).toBe(corrected);
  });

  test('the words that are right still match as typed, and a quoted word is left alone', async () => {
    const { hits, ...result } = await archive.search('kafak cart');
    expect(result).toMatchObject({ total: 2, total_as_typed: 1, corrected: 'kafka cart' });
    expect(hits.map((hit) => hit.partial)).toEqual([true, true]);
    expect((await archive.search('"kafak" kafak')).corrected).toBe('"kafak" kafka');
  });

  test('a phrase that some session holds still rules out the others', async () => {
    expect((await archive.search('"the cart" card')).hits.map(nameOf)).toEqual(['cart']);
  });

  test("a hook's plain words are neither corrected nor split", async () => {
    const result = await archive.search('kafak KafkaRebalanceWatchdog', { plain: true });
    expect(result).toMatchObject({ total: 0, corrected: null });
  });
});

describe('a word that few sessions have', () => {
  const foundBy = ({ hits }) => hits.map((hit) => [nameOf(hit), hit.found_by]);

  test('is corrected too, and its own session is still a hit as typed', async () => {
    const result = await archive.search('lenght');
    expect(result).toMatchObject({ corrected: 'length', total_as_typed: 1 });
    expect(foundBy(result)).toEqual([
      ['misspelt', 'typed'],
      ['length', 'correction'],
    ]);
    expect(foundBy(await archive.search('name lenght limit'))[0]).toEqual(['length', 'correction']);
  });

  test.each([
    ['an agent wrote it', 'thumbsail', 'rare'],
    ['it is quoted', '"lenght"', 'misspelt'],
    ['it is in a pasted line', 'warning: lenght unknown', 'misspelt'],
  ])('is left alone if %s', async (_, query, only) => {
    const result = await archive.search(query);
    expect([result.suggestion, foundBy(result)]).toEqual([null, [[only, 'typed']]]);
  });
});

describe("a session's id", () => {
  test.each(['junie:260915-140237-p7qx', '260915-140237-p7qx', '140237-p7qx', '260915-14'])(
    '%s finds it first',
    async (id) => {
      const { hits, total_as_typed } = await archive.search(id);
      expect(hits[0]).toMatchObject({
        session_id: 'junie:260915-140237-p7qx',
        found_by: 'id',
        partial: false,
        coverage: 1,
      });
      expect(total_as_typed).toBeGreaterThan(0);
    },
  );

  test('still finds the sessions that mention it', async () => {
    expect((await archive.search('140237-p7qx')).hits.map(nameOf)).toEqual(['260915-140237-p7qx', 'mention']);
  });

  test('finds nothing that a filter or a restriction leaves out', async () => {
    expect((await archive.search('140237-p7qx', { source: 'jetbrains' })).total).toBe(0);
    expect((await archive.search('140237-p7qx', { until: '2001-01' })).total).toBe(0);
    const restricted = await archive.restrictedTo({ withoutSessions: ['junie:260915-140237-p7qx'] });
    expect((await restricted.search('140237-p7qx')).hits.map(nameOf)).toEqual(['mention']);
  });

  test.each(['2609', 'compiler'])('%s is too little to be taken for one', async (query) => {
    expect((await archive.search(query)).total).toBe(0);
  });
});

test.each([
  ['stuk', /^the deploy is stuck.*\n.* {2}partial, found by a correction\n/],
  ['140237-p7qx', /^tune the cache\n.* {2}found by its id\n/],
])('the terminal says how %s was found', async (query, shown) => {
  expect((await world.call(['search', query])).stdout).toMatch(shown);
});

test.each([
  ['c++', ['cpp']],
  ['C#', ['sharp']],
  ['C', ['plain']],
  ['g++', ['cpp']],
  ['i++', ['plain']],
  ['"n i"', ['plain']],
  ['notepad', ['plain']],
  ['notepad++', ['plain']],
  ['новый ошибки', ['russian']],
  ['подключени*', ['russian']],
  ['ฐานข้อมูล', ['thai']],
  ['zebra', []],
])('%s is a word of %j', async (query, names) => {
  expect((await archive.search(query)).hits.filter((hit) => !hit.partial).map(nameOf)).toEqual(names);
});

test('a snippet leaves out encoded data, and still marks the word after it', async () => {
  const [{ snippet, highlights }] = (await archive.search('crooked')).hits[0].matches;
  expect([snippet, snippet.slice(...highlights[0])]).toEqual(['banner data:image/png;base64,… crooked', 'crooked']);
});

test('an offered patch is found by its diff, as an edit is', async () => {
  const [match] = (await archive.search('BigDecimal', { kind: 'proposal' })).hits[0].matches;
  expect([match.kind, match.snippet]).toEqual(['proposal', expect.stringContaining('+BigDecimal total;')]);
});
