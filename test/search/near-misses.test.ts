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
  about: said('speed up the thumbnail job', filler),
  aside: said(filler, 'speed up the thumbnail job'),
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
  expect((await archive.search('thumbnail job')).hits.map(nameOf)).toEqual(['about', 'aside']);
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

  test('a correction that is not clear is only suggested', async () => {
    expect(await archive.search('carz')).toMatchObject({ total: 0, suggestion: 'card', corrected: null });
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
