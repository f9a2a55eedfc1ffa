import { copyFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as copilot from '../../../fixtures/copilot-log.js';
import { indexRow, jsonl, live, prompt, usage } from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/index.js';
import { PRICES } from '../../../pipeline/prices.js';
import { Database } from '../../../sinks/duckdb/engine.js';
import { tamper } from '../../support/archive-probes.js';
import { newWorld, World } from '../../support/world.js';

const world = new World();
const COSTS = 'SELECT model, cost_usd, estimated_cost_usd FROM usage ORDER BY ALL';
const PRICED = [
  ['a-private-model', null, null],
  ['gpt-5', 0, 0],
  ['gpt-5', 0.5, 0.5],
  ['gpt-5', null, 2.25],
];

function load() {
  const session = (id, ...calls) => world.junie(id, [prompt('p', id), ...calls.map((call) => live(call))]);
  session('logged', usage('gpt-5', 0.5, 1e5, 1e5), usage('gpt-5', 0, 1e5, 1e5));
  session('estimated', usage('gpt-5', undefined, 2e5, 2e5), usage('a-private-model', undefined, 1, 1));
  world.write('junie/index.jsonl', jsonl([indexRow('logged', '/work/shop'), indexRow('estimated', '/work/shop')]));
  return world.run();
}

/** As a release would have left it that did not know the model. */
async function copyWithOlderPrices(path) {
  copyFileSync(world.db, path);
  const db = await Database.open(path);
  await db.script(`
    UPDATE _etl.steps SET estimated_cost_usd = NULL;
    UPDATE _etl.meta SET value = '2020-01-01' WHERE key IN ('prices_date', 'prices_version')`);
  db.close();
}

beforeAll(load);
afterAll(() => world.dispose());

test('a logged cost stands, even 0, and reading the logs again changes nothing', async () => {
  expect(await world.rows(COSTS)).toEqual(PRICED);
  expect(await world.run({ full: true })).toMatchObject({ run_id: null, sessions_changed: 0 });
});

test('newer prices reach calls whose logs are gone, once', async () => {
  const later = newWorld();
  later.write('data/.keep', '');
  await copyWithOlderPrices(later.db);
  expect(await later.run()).toMatchObject({ sessions_changed: 1, entries_changed: 0 });
  expect(await later.rows(COSTS)).toEqual(PRICED);
  expect((await later.run()).run_id).toBeNull();
});

test('an estimate that the present rules do not give is cleared', async () => {
  const later = newWorld();
  later.copyArchive(world.db);
  await tamper(
    later,
    "UPDATE _etl.steps SET estimated_cost_usd = 9; DELETE FROM _etl.meta WHERE key = 'prices_version'",
  );
  await later.run();
  expect(await later.rows(COSTS)).toEqual(PRICED);
});

test('imported calls are priced', async () => {
  const other = newWorld();
  await copyWithOlderPrices(other.path('old.duckdb'));
  expect((await other.call(['import', 'old.duckdb'])).status).toBe(0);
  expect(await other.rows(COSTS)).toEqual(PRICED);
});

test('JSON keeps the estimate apart from what was logged, and dates it', async () => {
  const archive = await openArchive(world.db);
  const [stats, list, logged] = [
    await archive.stats(),
    await archive.list({ sort: 'cost' }),
    await archive.stats({ kind: 'prompt' }),
  ];
  await archive.close();
  expect(stats).toMatchObject({
    total: { cost_usd: 0.5, estimated_cost_usd: 2.75, estimated_calls: 1, unpriced_calls: 1 },
    prices_date: PRICES.date,
  });
  expect(list).toMatchObject({
    sessions: [
      { session_id: 'junie:estimated', cost_usd: null, estimated_cost_usd: 2.25, unpriced_calls: 1 },
      { session_id: 'junie:logged', cost_usd: 0.5, estimated_cost_usd: 0.5, estimated_calls: 0 },
    ],
    prices_date: PRICES.date,
  });
  expect(logged).not.toHaveProperty('prices_date');
});

const NOTES = new RegExp(`list prices of ${PRICES.date}, for 1 call .*\\sThe cost leaves out 1 call`);

test.each([['stats --by session'], ['list --sort cost']])(
  '%s marks an estimate, and only an estimate',
  async (line) => {
    const { stdout } = await world.call(line.split(' '));
    expect(stdout).toMatch(/ ~\$2\.25 .*\n.* \$0\.50/);
    expect(stdout).toMatch(NOTES);
  },
);

test("a session's heading marks its estimate", async () => {
  const { stdout } = await world.call(['show', 'junie:estimated']);
  expect(stdout).toContain('1 entry · ~$2.25\n');
  expect(stdout).not.toContain('list prices');
});

test('an export carries the estimates and their date into a report', async () => {
  await world.call(['export', 'pool']);
  await world.call(['report', '--parquet', 'pool', '--out', 'page.html']);
  expect(world.read('page.html')).toContain('<dt>Estimated cost</dt><dd>~$2.75</dd><dd>in 4 calls, 1 without a price');
  expect(world.read('page.html')).toMatch(NOTES);
});

test('a total counts as the calls that it sums, or as one where the log does not say', async () => {
  const summed = newWorld();
  const used = (count) => ({ requests: { count }, usage: { inputTokens: 900, outputTokens: 90 } });
  const modelMetrics = { 'gpt-5': used(30), 'gpt-5-mini': used(undefined), 'a-private-model': used(4) };
  const events = [copilot.start(), copilot.ask('Go'), copilot.event('session.shutdown', { modelMetrics })];
  summed.write('home/.copilot/session-state/sums/events.jsonl', copilot.log(events));
  await summed.call(['run']);
  await summed.call(['export', 'pool']);
  expect(await summed.rows('SELECT summed_calls FROM usage ORDER BY ALL')).toEqual([[4], [30], [null]]);
  const shown = await summed.call(['show', 'copilot:sums', '--json']);
  expect(JSON.parse(shown.stdout).session).toMatchObject({ estimated_calls: 31, unpriced_calls: 4 });
  for (const line of ['list --sort cost', 'stats'])
    expect((await summed.call(line.split(' '))).stdout).toMatch(/for 31 calls .*\sThe cost leaves out 4 calls/);
  await summed.call(['report', '--parquet', 'pool', '--out', 'page.html']);
  expect(summed.read('page.html')).toContain('in 35 calls, 4 without a price');
});
