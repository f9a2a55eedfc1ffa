import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { type Archive, openArchive } from '../../library/archive/archive.js';
import { parseTimeRange } from '../../pipeline/time-range.js';
import { World } from '../support/world.js';

const world = new World();
let archive: Archive;
const JUNE = Date.UTC(2026, 5, 15, 12);

beforeAll(async () => {
  const index = [s.indexRow('pool', '/src/shop', 'Starved checkout'), s.indexRow('token', '/src/shop-admin')];
  world.write('junie/index.jsonl', s.jsonl(index));
  world.junie('pool', [
    s.prompt('p', 'the connection pool ran out under load'),
    s.live(s.terminal('a', './gradlew loadTest', { output: 'timeout in com.zaxxer.hikari.HikariPool' })),
    s.live(s.changed('b', s.change('src/db/Pool.kt', 'val size = 2\n', 'val getMaximumPoolSize = 20\n'))),
  ]);
  world.junie(
    'token',
    [
      s.prompt('p', 'rotating tokens breaks the connection \u001b]0;x\u0007\u009b'),
      s.live(s.result('r', 'Reloaded the key pool on GitHub Actions. 修复了缓存问题 at the café. Happy now.')),
    ],
    JUNE,
  );
  world.junie('log', [
    s.prompt('p', 'build'),
    s.live(s.terminal('a', 'make', { output: 'rebalancing kafka\n'.repeat(500) })),
  ]);
  world.junie('talk', [s.prompt('p', `${'filler words go here. '.repeat(200)} why is kafka rebalancing`)]);
  world.junie('june', [s.prompt('p', 'we planned the invoice export at some length')], JUNE);
  world.junie('constraint', [s.prompt('p', 'NOT NULL constraint failed: orders.sku')]);
  world.junie('september', [s.prompt('p', 'invoice export')]);
  world.junie('apart', [s.prompt('p', 'circuit one two three four five six breaker')]);
  world.junie('adjacent', [s.prompt('p', 'one two three circuit breaker four five six seven')]);
  world.write(
    'jetbrains/GoLand2026.1/workspace/w.xml',
    s.workspace([s.chat('chat', [s.asked('m', 'size the pool maximum')])]),
  );
  await world.run();
  archive = await openArchive(world.db);
});

afterAll(async () => {
  await archive.close();
  world.dispose();
});

const nameOf = (hit) => hit.session_id.split(':')[1];
const ranked = async (query, options = {}) => (await archive.search(query, options)).hits.map(nameOf);

describe('what matches in full', () => {
  test.each([
    ['starved hikari', 'pool'],
    ['rotate token', 'token'],
    ['running out', 'pool'],
    ['CAFE', 'token'],
    ['缓存', 'token'],
    ['缓存问题', 'token'],
    ['存缓', ''],
    ['maximumPoolSize', 'pool'],
    ['MAXIMUM_POOL_SIZE', 'pool'],
    ['hikaripool', 'pool'],
    ['maximum', 'chat pool'],
    ['db/Pool.kt', 'pool'],
    ['db\\pool.kt', 'pool'],
    ['Pool.db', ''],
    ['zaxxer.hikari', 'pool'],
    ['connection pool', 'pool token'],
    ['"connection pool"', 'pool'],
    ['"pool connection"', ''],
    ['"connections pool"', ''],
    ['"github actions"', 'token'],
    ['"load gradlew"', ''],
    ['"the connection p"*', 'pool'],
    ['hikari OR café', 'pool token'],
    ['connection hikari OR kafka', 'pool'],
    ['"key pool" OR "connection pool"', 'pool token'],
    ['pool NOT hikari', 'chat token'],
    ['pool NOT "key pool"', 'chat pool'],
    ['pool NOT hikari OR café', 'chat'],
    ['NOT hikari', ''],
    ['NOT NULL constraint failed: orders.sku', 'constraint'],
    ['NOT NULL', 'constraint'],
    ['sku NOT null', ''],
    ['sku NOT ORDERS', ''],
    ['hikari or', 'pool'],
    ['rebalancin*', 'log talk'],
    ['happy*', 'token'],
    ['ran*', 'pool'],
    ['getMax*', 'pool'],
    ['"hikari', 'pool'],
    ['why', 'talk'],
  ])('%s', async (query, expected) => {
    const { hits } = await archive.search(query);
    expect(
      hits
        .filter((hit) => !hit.partial)
        .map(nameOf)
        .sort()
        .join(' '),
    ).toBe(expected);
  });

  test.each([
    [{ project: 'shop' }, ['pool']],
    [{ project: '/src/shop' }, ['pool']],
    [{ project: '/src' }, ['pool', 'token']],
    [{ source: 'jetbrains' }, ['chat']],
    [{ kind: 'result,edit' }, ['pool', 'token']],
    [{ until: '2026-06' }, ['token']],
    [{ since: '2026-07-01', source: 'junie' }, ['pool']],
  ])('filter %o', async (options, expected) => {
    expect((await ranked('pool', options)).sort()).toEqual(expected);
  });
});

describe('ranking', () => {
  test.each([
    ['one mention outweighs a log that repeats the word', 'rebalancing', 'talk'],
    ['a whole question works', 'what did we do that time the pool ran out in production?', 'pool'],
    ['words that stand together win', 'circuit breaker', 'adjacent'],
    ['the shorter session wins', 'invoice export', 'september'],
    ['unless the query names a month', 'invoice export in June', 'june'],
    ['a path that is nowhere whole counts by its words', '/elsewhere/src/db/Pool.kt', 'pool'],
  ])('%s', async (_, query, first) => {
    expect((await ranked(query))[0]).toBe(first);
  });

  test('sessions with every keyword come before the partial ones, and the limit leaves the total', async () => {
    const { hits, total } = await archive.search('pool timeout', { limit: 2 });
    expect([total, hits.map((hit) => hit.partial)]).toEqual([3, [false, true]]);
  });
});

test('a snippet marks the words, and names its entry', async () => {
  const [match] = (await archive.search('"kafka rebalancing" why', { kind: 'prompt' })).hits[0].matches;
  expect(match.highlights.map((range) => match.snippet.slice(...range))).toEqual(['kafka rebalancing']);
  expect(match.snippet).toMatch(/^….{150,200}$/);
  expect(await archive.sql(`SELECT seq, kind FROM entries WHERE entry_id = '${match.entry_id}'`)).toEqual([
    { seq: match.seq, kind: match.kind },
  ]);
});

test.each([
  ['conection timeout', 'connection timeout'],
  ['Hiakri', 'hikari'],
  ['connection', null],
  ['zzyzx', null],
])('the suggestion for %s', async (query, suggestion) => {
  expect((await archive.search(query)).suggestion).toBe(suggestion);
});

test('any text is a query', async () => {
  const piece = fc.oneof(
    fc.constantFrom('OR', 'NOT', '"', '*', "'", '$1', ' ', ' ', 'pool', '缓', '\0', '/'),
    fc.string({ unit: 'binary' }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const { total, hits } = await archive.search(pieces.join(''));
      expect(hits).toHaveLength(total);
    }),
    { numRuns: 80 },
  );
  await expect(archive.search('a '.repeat(3000))).rejects.toThrow('longer than 4000');
});

describe('the command', () => {
  test('prints what the library returns', async () => {
    expect(JSON.parse((await world.call(['search', '--json', 'connection', 'pool'])).stdout)).toEqual(
      await archive.search('connection pool'),
    );
  });

  test('keeps stored controls from the terminal', async () => {
    const { stdout } = await world.call(['search', 'rotating']);
    expect(stdout).toContain('breaks the connection ␛]0;x');
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test('exits 1 without a hit as typed, and 2 for a bad filter', async () => {
    expect(await world.call(['search', 'zzyzx'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: 'No session matches.\n',
    });
    expect(await world.call(['search', 'hiakri'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^Starved checkout\n.*partial/),
      stderr: 'No session matches as typed.\nAlso searched for: hikari\n',
    });
    expect(await world.call(['search', 'pool', '--kind', 'poem'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"poem"'),
    });
  });
});

describe('times', () => {
  const now = new Date(2026, 2, 31, 12);

  test.each([
    ['2026-02-28', new Date(2026, 1, 28), new Date(2026, 2, 1)],
    ['2025-12', new Date(2025, 11, 1), new Date(2026, 0, 1)],
    ['yesterday', new Date(2026, 2, 30), new Date(2026, 2, 31)],
    ['2w', new Date(2026, 2, 17, 12), new Date(2026, 2, 17, 12, 0, 1)],
    ['2026-03-02T14:05', new Date(2026, 2, 2, 14, 5), new Date(2026, 2, 2, 14, 6)],
    ['2026-03-02T14:05:09+09:00', new Date('2026-03-02T05:05:09Z'), new Date('2026-03-02T05:05:10Z')],
    ['1m', new Date(2026, 1, 28, 12), new Date(2026, 1, 28, 12, 0, 1)],
  ])('%s', (text, from, to) => {
    expect(parseTimeRange(text, now)).toEqual({ from: from.getTime(), to: to.getTime() });
  });

  test.each(['2026-02-30', '2026-02-30T10:00', '2026-02-03T25:00', '2026-13', '2026-01-00', '7', 'soon', ''])(
    '"%s" is refused',
    (text) => {
      expect(() => parseTimeRange(text)).toThrow('is not a day');
    },
  );
});
