import { afterAll, beforeAll, expect, test } from 'vitest';
import { statsCsv } from '../../../cli/terminal/results/stats-csv.js';
import { dollars, percent } from '../../../display/figures.js';
import {
  answered,
  asked,
  change,
  changed,
  chat,
  indexRow,
  jsonl,
  live,
  projectView,
  prompt,
  terminal,
  usage,
  workspace,
} from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/index.js';
import { parseFilter } from '../../../query/filter.js';
import type { FilterOptions } from '../../../query/filter-options.js';
import type { Grouping } from '../../../query/stats/results.js';
import { groups, overall, readStats } from '../../../query/stats/stats.js';
import { type Scope, scopeOf } from '../../../query/stats/stats-scope.js';
import { World } from '../../support/world.js';

const world = new World();

beforeAll(async () => {
  const shop = [
    terminal('a', 'make', { exitCode: 0 }),
    terminal('b', 'make test', { status: 'FAILED' }),
    terminal('c', 'make lint', { exitCode: 2 }),
    terminal('d', 'ls'),
    changed('e', change('a.txt', 'one\n', 'two\nthree\n')),
    usage('large', 0.1, 1000, 100),
    usage('small', 0.2, 234, 20),
  ];
  world.junie('shop', [prompt('p', 'Build it'), ...shop.map((block) => live(block))], Date.UTC(2026, 7, 31, 23));
  world.junie('blog', [prompt('p', 'Post it'), live(usage('large', 0.004, 50, 5))], Date.UTC(2026, 8, 15));
  world.junie('calls-only', [live(usage('small', 0.000005, 7, 1))], Date.UTC(2026, 8, 16));
  const index = [indexRow('shop', '/work/shop'), indexRow('blog', '/work/blog'), indexRow('calls-only', '/work/idle')];
  world.write('junie/index.jsonl', jsonl(index));
  const chats = [
    chat('dated', [asked('1', 'Why?'), answered('2', 'Because.')], { model: 'chatty', start: Date.UTC(2026, 8, 20) }),
  ];
  world.write('jetbrains/IntelliJIdea2026.2/workspace/w.xml', workspace(chats, projectView('/work/blog')));
  world.configure({ name: 'laptop' });
  await world.run();
});
afterAll(() => world.dispose());

function within<Result>(options: FilterOptions, read: (scope: Scope) => Promise<Result>): Promise<Result> {
  return world.open(async (db) =>
    read(await scopeOf({ db, archive: 'laptop', pricesDate: async () => null }, parseFilter(options))),
  );
}

async function split(by: Grouping): Promise<unknown[][]> {
  const rows = await within({}, (scope) => groups(scope, [by]));
  return rows.map((row) => [row.key, row.sessions, row.prompts, row.calls, row.cost_usd]);
}

test('the JSON has every total, with the calls of a session that has no entry', async () => {
  expect(JSON.parse((await world.call(['stats', '--json'])).stdout)).toEqual({
    total: {
      sessions: 3,
      prompts: 3,
      commands: 4,
      failed_commands: 2,
      failure_rate: 0.5,
      edits: 1,
      lines_added: 2,
      lines_removed: 1,
      calls: 4,
      input_tokens: 1291,
      output_tokens: 126,
      cache_read_tokens: 0,
      cache_write_tokens: 0,
      cost_usd: 0.304005,
      estimated_cost_usd: 0.304005,
      estimated_calls: 0,
      unpriced_calls: 0,
    },
    by: null,
    groups: [],
  });
});

test('projects and sources divide the total, and no cost is null', async () => {
  expect(await split('project')).toEqual([
    ['shop', 1, 1, 2, 0.3],
    ['blog', 2, 2, 1, 0.004],
    ['idle', 0, 0, 1, 0.000005],
  ]);
  expect(await split('source')).toEqual([
    ['junie', 2, 2, 4, 0.304005],
    ['jetbrains', 1, 1, 0, null],
  ]);
});

test("a call counts for its own model, and an entry for its session's", async () => {
  expect(await split('model')).toEqual([
    ['small', 1, 0, 2, 0.200005],
    ['large', 2, 2, 2, 0.104],
    ['chatty', 1, 1, 0, null],
  ]);
});

test.each<[FilterOptions, object]>([
  [{ project: '/work/blog' }, { sessions: 2, commands: 0, failure_rate: null, cost_usd: 0.004 }],
  [{ project: '/work/idle' }, { sessions: 0, calls: 1 }],
  [{ source: 'jetbrains' }, { sessions: 1, calls: 0, cost_usd: null }],
  [
    { since: '2026-09-10', until: '2026-09-18' },
    { sessions: 1, calls: 2 },
  ],
  [{ kind: 'command' }, { sessions: 1, prompts: 0, commands: 4, calls: 0 }],
  [{ project: "x' OR true --" }, { sessions: 0, lines_added: 0, calls: 0 }],
])('the filter %j', async (options, expected) => {
  expect((await within(options, overall)).total).toMatchObject(expected);
});

test('months are local, and agree with --since', async () => {
  world.env.TZ = 'Asia/Tokyo';
  const { groups } = JSON.parse((await world.call(['stats', '--by', 'month', '--since', '2026-09', '--json'])).stdout);
  world.env.TZ = 'UTC';
  expect(groups).toMatchObject([{ key: '2026-09', sessions: 3 }]);
  expect((await world.call(['stats', '--by', 'month'])).stdout).toMatch(/^2026-08 +1 .*\n2026-09 +2 /m);
});

test('a zone that is only an offset has local days too', async () => {
  world.env.TZ = 'JST-9';
  const { groups } = JSON.parse((await world.call(['stats', '--by', 'day', '--project', 'shop', '--json'])).stdout);
  world.env.TZ = 'UTC';
  expect(groups).toMatchObject([{ key: '2026-09-01', day: '2026-09-01' }]);
});

test('weeks start on Monday, and are divided further in CSV with even cost digits', async () => {
  const { stdout } = await world.call(['stats', '--by', 'week', '--by', 'project', '--format', 'csv']);
  const [head, ...rows] = stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  const columns = ['week', 'project', 'sessions', 'input_tokens', 'cost_usd'].map((name) => head.indexOf(name));
  expect(rows.map((row) => columns.map((n) => row[n]).join(' '))).toEqual([
    '2026-08-31 shop 1 1234 0.300000',
    '2026-09-14 blog 2 50 0.004000',
    '2026-09-14 idle 0 7 0.000005',
  ]);
});

test("a group's rows stay together when it is divided further", async () => {
  const { stats: result } = await within({}, (scope) => readStats(scope, ['model', 'session']));
  expect(result.by).toEqual(['model', 'session']);
  expect(result.groups.map(({ key, session, title }) => [key, session, title !== null])).toEqual([
    ['small', 'junie:shop', true],
    ['small', 'junie:calls-only', false],
    ['large', 'junie:shop', true],
    ['large', 'junie:blog', true],
    ['chatty', 'jetbrains:dated', true],
  ]);
});

test('a name that looks like a formula stays text in CSV', async () => {
  const { stats: result } = await within({}, (scope) => readStats(scope, ['project']));
  const csv = statsCsv({ ...result, groups: [{ ...result.groups[0], project: '=SUM(A1,"x")' }] });
  expect(csv.split('\n')[1]).toMatch(/^"'=SUM\(A1,""x""\)",1,/);
});

test('the list is sorted before it is cut, and a wrong order or group is named', async () => {
  const archive = await openArchive(world.db);
  const first = async (sort) => (await archive.list({ sort, limit: 2 })).sessions.map(({ session_id }) => session_id);
  expect(await first('cost')).toEqual(['junie:shop', 'junie:blog']);
  expect(await first('size')).toEqual(['junie:shop', 'jetbrains:dated']);
  expect(await first('started')).toEqual(['jetbrains:dated', 'junie:blog']);
  await expect(first('price')).rejects.toThrow('There is no sort order "price"');
  await expect(archive.stats({ by: ['day', 'year'] })).rejects.toThrow('There is no group "year"');
  await archive.close();
});

test('the table names the archive, shows a small cost whole, and says who records cost', async () => {
  const { stdout } = await world.call(['stats', '--by', 'archive']);
  expect(stdout).toMatch(/^laptop +3 +3 +4 +50% +\+2 -1 +4 +1,291 +126 +0 +0 +\$0\.304005$/m);
  expect(stdout).toContain('AI Assistant records no tokens or cost.');
});

test('an empty selection gives zeros, and says so', async () => {
  const { status, stdout, stderr } = await world.call(['stats', '--project', 'absent']);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/project "absent".*\nNo sessions were found.\n$/)]);
  expect(stdout).toMatch(/^Sessions +0$/m);
});

test('rounding never turns a little into none, or most into all', () => {
  expect([null, 0, 0.004, 1234.5].map((amount) => dollars(amount))).toEqual(['–', '$0.00', '<$0.01', '$1,234.50']);
  expect([dollars(1.005), dollars(1234.5, 0), dollars(0.304005, 6)]).toEqual(['$1.01', '$1,235', '$0.304005']);
  expect([0, 0.001, 0.999, 1].map(percent)).toEqual(['0%', '<1%', '>99%', '100%']);
});
