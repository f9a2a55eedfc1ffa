import { afterAll, beforeAll, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { jsonl, live, prompt } from '../../../fixtures/stores.js';
import { type Archive, openArchive, type StatsOptions } from '../../../library/index.js';
import { newWorld, World } from '../../support/world.js';

const K = 1000;
let count = 0;

/** For a million tokens the model takes $5, $0.50 to read them, and $6.25 to write them or $10 for an hour. */
function call(second: number, read: number, written: number, more: c.Line = {}, rest: c.Line = {}): c.Line {
  const { model = 'claude-opus-4-5', ...counts } = more;
  const cache = { cache_read_input_tokens: read, cache_creation_input_tokens: written };
  const usage = { input_tokens: 0, output_tokens: 0, ...cache, ...counts };
  return c.answer(`a${count++}`, 'Done.', { model, usage }, { timestamp: c.at(second), ...rest });
}

const forAnHour = (tokens: number): c.Line => ({ cache_creation: { ephemeral_1h_input_tokens: tokens } });
const compaction = c.user('summary', 'The story so far', { isCompactSummary: true, timestamp: c.at(900) });

const SESSIONS: Record<string, c.Line[]> = {
  break: [call(1, 0, 60 * K), call(4 * 86_400, 20 * K, 50 * K, {}, { gitBranch: 'later' })],
  busy: [call(1, 0, 60 * K), call(250, 60 * K, 0), call(500, 0, 60 * K)],
  hour: [
    call(1, 0, 50 * K, forAnHour(50 * K)),
    call(9, 50 * K, 0),
    call(3000, 0, 50 * K, forAnHour(50 * K)),
    call(7000, 0, 50 * K, forAnHour(50 * K)),
  ],
  long: [call(1, 0, 100 * K), call(9, 110 * K, 8 * K, { input_tokens: 2 * K })],
  both: [call(1, 0, 120 * K), call(900, 0, 130 * K)],
  switched: [call(1, 0, 60 * K), call(900, 0, 60 * K, { model: 'claude-sonnet-4-5' })],
  compacted: [call(1, 0, 60 * K), compaction, call(910, 0, 20 * K)],
  parent: [call(1, 0, 40 * K), call(900, 0, 40 * K)],
  unknown: [call(1, 0, 150 * K, { model: 'model-a' })],
};

const world = new World();
let archive: Archive;

beforeAll(async () => {
  for (const [name, lines] of Object.entries(SESSIONS)) {
    const all = [c.user(`ask-${name}`, `Work on ${name}`), ...lines];
    world.write(
      `claude/projects/-src-${name}/${name}.jsonl`,
      c.log(name, all, { cwd: `/src/${name}`, gitBranch: 'main' }),
    );
  }
  const shared = { cwd: '/src/parent', isSidechain: true, agentId: 'x' };
  const child = [c.user('task', 'Look around'), call(400, 0, 9 * K), call(690, 9 * K, 0)];
  world.write('claude/projects/-src-parent/parent/subagents/agent-x.jsonl', c.log('parent', child, shared));
  await world.run({ claudeRoots: [world.path('claude')] });
  archive = await openArchive(world.db);
});
afterAll(async () => {
  await archive.close();
  world.dispose();
});

async function found(options: StatsOptions): Promise<Record<string, unknown[]>> {
  const { waste = [] } = await archive.stats({ ...options, waste: true });
  return Object.fromEntries(
    waste.filter(({ calls }) => calls > 0).map((row) => [row.cause, [row.calls, row.tokens, row.estimated_cost_usd]]),
  );
}

test.each([
  ['only what the cache held and lost is written again', 'break', { pause: [1, 40 * K, 0.23] }],
  ['a read keeps the cache alive', 'busy', {}],
  ['a cache of one hour lasts that long, and is dearer', 'hour', { pause: [1, 50 * K, 0.475] }],
  ['the excess has the price of the oldest tokens', 'long', { 'long-context': [1, 20 * K, 0.01] }],
  ['no token counts twice', 'both', { pause: [1, 120 * K, 0.69], 'long-context': [1, 20 * K, 0.125] }],
  ['another model starts a cache of its own', 'switched', {}],
  ['what follows a compaction is new', 'compacted', {}],
  ["a sub-agent neither uses its parent's cache nor keeps it alive", 'parent', { pause: [1, 40 * K, 0.23] }],
  ['a model with no price has tokens and no cost', 'unknown', { 'long-context': [1, 50 * K, null] }],
])('%s', async (_, project, expected) => {
  expect(await found({ project })).toEqual(expected);
});

test('a pause counts though the filter leaves out the call before it', async () => {
  expect(await found({ project: 'break', since: '2026-09-03' })).toEqual({ pause: [1, 40 * K, 0.23] });
  expect(await found({ project: 'break', until: '2026-09-03' })).toEqual({});
  expect(await found({ branch: 'later' })).toEqual({ pause: [1, 40 * K, 0.23] });
});

test('a session is divided among the branches of its steps', async () => {
  const { groups } = await archive.stats({ project: 'break', by: 'branch' });
  expect(groups.map(({ branch, prompts, estimated_cost_usd }) => [branch, prompts, estimated_cost_usd])).toEqual([
    ['main', 1, 0.375],
    ['later', 0, 0.3225],
  ]);
  expect((await archive.report({ branch: 'later' })).totals).toMatchObject({ sessions: 1, prompts: 0, calls: 1 });
});

test('the command gives the share, the advice and the dearest sessions', async () => {
  const { stdout } = await world.call(['stats', '--waste', '--project', 'both', '--project', 'break']);
  expect(stdout).toMatch(
    /pause: ~\$0\.92, 41% of the cost.*Before a break.*Work on both +1 +~\$0\.69.*Work on break.*long-context/s,
  );
  const csv = await world.call(['stats', '--waste', '--project', 'long', '--format', 'csv']);
  expect(csv.stdout).toMatch(/^cause,calls,tokens,.*\s+long-context,1,20000,0\.010000,/);
});

test('an export without content gives the same figures', async () => {
  await world.call(['export', world.path('pooled'), '--no-content']);
  const { stdout } = await world.call(['stats', '--waste', '--parquet', world.path('pooled'), '--json']);
  expect(JSON.parse(stdout).waste).toMatchObject([
    { cause: 'pause', calls: 4, estimated_cost_usd: 1.625 },
    { cause: 'long-context', calls: 3, estimated_cost_usd: 0.135, unpriced_calls: 1 },
  ]);
});

test('a logged cost is divided by list prices, and a total of calls is not judged', async () => {
  const other = newWorld();
  const modelUsage = [
    { model: 'claude-opus-4-5', cost: 0.2, inputTokens: 0, cacheInputTokens: 200 * K, outputTokens: 0 },
  ];
  other.junie('logged', [prompt('p', 'Go on'), live({ kind: 'LlmResponseMetadataEvent', modelUsage })]);
  const usage = { inputTokens: 900 * K, outputTokens: 10 };
  const modelMetrics = { 'claude-opus-4.5': { usage, requests: { count: 30 } } };
  const events = [
    { type: 'user.message', id: 'a', timestamp: c.at(0), data: { content: 'Go on' } },
    { type: 'session.shutdown', id: 'b', timestamp: c.at(9), data: { modelMetrics } },
  ];
  other.write('copilot/session-state/summed/events.jsonl', jsonl(events));
  await other.run({ copilotRoots: [other.path('copilot')] });
  expect(JSON.parse((await other.call(['stats', '--waste', '--json'])).stdout)).toMatchObject({
    waste: [
      { cause: 'long-context', calls: 1, estimated_cost_usd: 0.1 },
      { cause: 'pause', calls: 0, sessions: [] },
    ],
    unjudged_calls: 30,
  });
});
