import { afterAll, beforeAll, expect, test } from 'vitest';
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
} from '../../fixtures/stores.js';
import { dollars, percent } from '../../library/display/figures.js';
import { parseFilter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { Grouping } from '../../query/stats/results.js';
import { groups, totals } from '../../query/stats/stats.js';
import { type Scope, scopeOf } from '../../query/stats/stats-scope.js';
import { World } from '../support/world.js';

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
    read(await scopeOf({ db, archive: 'laptop', pricesDate: null }, parseFilter(options))),
  );
}

async function split(by: Grouping): Promise<unknown[][]> {
  const rows = await within({}, (scope) => groups(scope, [by]));
  return rows.map((row) => [row.key, row.sessions, row.prompts, row.calls, row.cost_usd]);
}

test('the JSON has every total, with the calls of a session that has no entry', () => {
  expect(JSON.parse(world.cli(['stats', '--json']).stdout)).toEqual({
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
  expect(await within(options, totals)).toMatchObject(expected);
});

test('months are local, and agree with --since', () => {
  world.env.TZ = 'Asia/Tokyo';
  const { groups } = JSON.parse(world.cli(['stats', '--by', 'month', '--since', '2026-09', '--json']).stdout);
  world.env.TZ = 'UTC';
  expect(groups).toMatchObject([{ key: '2026-09', sessions: 3 }]);
  expect(world.cli(['stats', '--by', 'month']).stdout).toMatch(/^2026-08 +1 .*\n2026-09 +2 /m);
});

test('the table names the archive, shows a small cost whole, and says who records cost', () => {
  const { stdout } = world.cli(['stats', '--by', 'archive']);
  expect(stdout).toMatch(/^laptop +3 +3 +4 +50% +\+2 -1 +4 +1,291 +126 +\$0\.304005$/m);
  expect(stdout).toContain('Only Junie records');
});

test('an empty selection gives zeros, and says so', () => {
  const { status, stdout, stderr } = world.cli(['stats', '--project', 'absent']);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/project "absent".*\nNo sessions were found.\n$/)]);
  expect(stdout).toMatch(/^Sessions +0$/m);
});

test('rounding never turns a little into none, or most into all', () => {
  expect([null, 0, 0.004, 1234.5].map((amount) => dollars(amount))).toEqual(['–', '$0.00', '<$0.01', '$1,234.50']);
  expect([0, 0.001, 0.999, 1].map(percent)).toEqual(['0%', '<1%', '>99%', '100%']);
});
