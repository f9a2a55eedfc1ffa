import { utimesSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { BUDGET } from '../../../recall/frame.js';
import { pageOf } from '../../../recall/mcp/pages.js';
import { loadRecallHistory, POOL_ERROR } from '../../support/recall-history.js';
import { BIN, World } from '../../support/world.js';

const MORE = /\nThere is more: repeat the call with page \d+\.$/;

const world = new World();
const client = new Client({ name: 'test', version: '1' });
let beforeAnyRun = '';

/** An error's text starts with "!". */
async function ask(input: s.Fields): Promise<string> {
  const { content, isError } = CallToolResultSchema.parse(await client.callTool({ name: 'deja', arguments: input }));
  return (isError ? '!' : '') + content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

async function allPages(read: (page: number) => Promise<string>): Promise<string[]> {
  const pages = [await read(1)];
  while (MORE.test(pages.at(-1) ?? '')) pages.push(await read(pages.length + 1));
  for (const page of pages) expect(Buffer.byteLength(page)).toBeLessThanOrEqual(BUDGET.page);
  return pages;
}

beforeAll(async () => {
  const args = [BIN, 'mcp', '--config', world.config];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: world.env as Record<string, string> }),
  );
  beforeAnyRun = await ask({ q: 'hikari' });
  await loadRecallHistory(world);
});
afterAll(async () => {
  await client.close();
  world.dispose();
});

test('there is one read-only tool', async () => {
  expect((await client.listTools()).tools).toMatchObject([{ name: 'deja', annotations: { readOnlyHint: true } }]);
});

test('it explains a missing archive, and sees each later one without a restart', async () => {
  expect(beforeAnyRun).toMatch(/^!There is no archive at .* Run `deja-etl run`/);
  expect(await ask({ q: 'zanzibar' })).toContain('No session matches');
  world.junie('later', [s.prompt('p', 'zanzibar migration')]);
  await world.run();
  expect(await ask({ q: 'zanzibar' })).toContain('junie:later');
});

test.each([
  ['recall', 'checkout hangs', 'Answer: Raised the limit'],
  ['recall', 'hiakri', 'Found by a correction'],
  ['recall', 'junie:pool', 'Found by its id'],
  ['recall', '', 'Latest sessions'],
  ['show', 'pool', '[command] make loadtest → exit 1'],
  ['brief', 'pool', '## Files changed'],
  ['how', 'loadtest', '`make loadtest`: worked 1×, failed 1×'],
  ['fix', POOL_ERROR, '+size = 20'],
  ['blame', 'Pool.kt', 'Asked: checkout hangs'],
])('%s "%s" names its session and date', async (mode, q, expected) => {
  const answer = await ask({ mode, q, project: 'shop' });
  expect(answer).toContain(expected);
  expect(answer).toContain('2024-03-15 "Pool exhaustion" (junie:pool) in shop');
  expect(answer).not.toContain('vault');
});

test('it searches every project but those in noRecall, which no mode gives away', async () => {
  const [, entry] = /result (\w+): Hikari is fine/.exec(await ask({ q: 'hikari' })) ?? [];
  expect(await ask({ mode: 'show', q: entry })).toMatch(/:\n\[result\] Hikari is fine after the merger\.$/);
  world.configure({ noRecall: ['vault'] });
  const modes = {
    recall: ['hikari', '', 'mergre'],
    show: ['junie:', 'vau', entry],
    brief: ['junie:', 'vau', entry],
    how: ['make'],
    fix: [POOL_ERROR],
    blame: ['db'],
    lessons: [''],
  };
  for (const [mode, queries] of Object.entries(modes)) {
    for (const q of queries) expect(await ask({ mode, q })).not.toMatch(/vault|merger/i);
  }
  expect(await ask({ q: 'hikari', project: '/src/vault' })).toContain('No session matches');
  world.write(world.config, '{"noRecall": ');
  expect(await ask({ q: 'hikari' })).toMatch(/^!The config file .* does not parse/);
  world.configure({});
});

test('a long session is read to its end in pages, and its text stays inert', async () => {
  const pages = await allPages((page) => ask({ mode: 'show', q: 'odd', page }));
  expect(pages.at(-1)).toMatch(/last-word$/);
  expect(pages.join('')).not.toMatch(/<[\s/]*additional_context|[^\P{Cc}\n]|\p{Cs}/iu);
  expect(await ask({ mode: 'show', q: 'odd', page: 99 })).toBe(
    `!There is no page 99. The last is page ${pages.length}.`,
  );
});

test('bad input is told its cause', async () => {
  expect(await ask({ mode: 'erase', q: 'x' })).toMatch(/^!.*"recall".*at mode/);
  expect(await ask({ mode: 'fix' })).toBe('!The mode fix needs a q.');
  expect(await ask({ mode: 'show', q: 'nothing' })).toMatch(/^!No session has the id "nothing"/);
});

test('null and an empty text stand for an argument that is left out, and the schema stays plain', async () => {
  const absent = { mode: null, project: null, source: '', since: ' ', until: null, page: null };
  expect(await ask({ q: 'checkout hangs', ...absent })).toBe(await ask({ q: 'checkout hangs' }));
  expect(await ask({ q: null })).toContain('Latest sessions');
  const [{ inputSchema }] = (await client.listTools()).tools;
  expect(inputSchema.required ?? []).toEqual([]);
  expect(inputSchema.properties).toMatchObject({ q: { type: 'string' }, page: { type: 'integer' } });
});

test.each([
  ['recall', 'checkout hangs'],
  ['recall', ''],
  ['show', 'pool'],
  ['how', 'loadtest'],
  ['fix', POOL_ERROR],
  ['blame', 'Pool.kt'],
])('%s "%s" obeys since, until and source', async (mode, q) => {
  expect(await ask({ mode, q, since: '2024-03', until: '2024-03', source: 'junie' })).toContain('Pool exhaustion');
  for (const filter of [{ since: '2024-04' }, { until: '2024-02' }, { source: 'jetbrains' }]) {
    expect(await ask({ mode, q, ...filter })).not.toContain('Pool exhaustion');
  }
});

test('an argument that it does not know, or cannot read, is refused', async () => {
  expect(await ask({ query: 'hikari' })).toMatch(/^!.*There is no argument query. The arguments are mode, q,/);
  expect(await ask({ q: 'hikari', since: 'spring' })).toMatch(/^!"spring" is not a day/);
  expect(await ask({ q: 'hikari', source: 'juni' })).toMatch(/^!There is no source "juni"/);
});

test('it gives the right spelling of a word and of a project, but never a project of noRecall', async () => {
  expect(await ask({ q: 'checkout hikrai' })).toMatch(/"checkout hikari"[\s\S]*Pool exhaustion/);
  expect(await ask({ q: 'hikari', project: 'shpo' })).toContain('Did you mean "shop"?');
  expect(await ask({ mode: 'show', q: 'pool', project: '/elsewhere/shop' })).toContain('Did you mean "shop"?');
  expect(await ask({ q: 'hikari', project: 'vaukt' })).toContain('Did you mean "vault"?');
  world.configure({ noRecall: ['vault'] });
  expect(await ask({ q: 'hikari', project: 'vaukt' })).not.toContain('vault');
  world.configure({});
});

test('pages lose and repeat nothing', async () => {
  const block = fc.tuple(fc.constantFrom('a', 'é', '😀', 'b😀'), fc.integer({ min: 1, max: 2500 }));
  await fc.assert(
    fc.asyncProperty(fc.array(block, { minLength: 1, maxLength: 6 }), async (recipes) => {
      const blocks = recipes.map(([unit, count]) => unit.repeat(count));
      const pages = await allPages((page) => pageOf({ subject: 'Test', blocks, otherwise: '' }, page));
      expect(pages.flatMap((page) => page.replace(MORE, '').split('\n').slice(1)).join('')).toBe(blocks.join(''));
    }),
    { numRuns: 40 },
  );
});

test("a worktree's folder selects only itself, and the answer names the whole project", async () => {
  world.configure({});
  expect(await ask({ q: 'hikari', project: '/src/shop-junie-wt-01' })).toMatch(
    /^No session.* set project to "\/src\/shop"/,
  );
  expect(await ask({ q: 'hikari', project: '/src/shop' })).not.toContain('set project to');
});

test('an answer from an archive that has long gone unchecked says so', async () => {
  const checkedAt = (time: Date) => utimesSync(`${world.db}.checked`, time, time);
  checkedAt(new Date(Date.now() - 5.5 * 86_400_000));
  const stale = await ask({ q: 'hikari' });
  checkedAt(new Date());
  expect(stale).toMatch(/last checked 5 days ago.*tell the user/);
  expect(await ask({ q: 'hikari' })).not.toContain('last checked');
});
