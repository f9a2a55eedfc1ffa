import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { afterAll, expect, test } from 'vitest';
import { makeHistory, total } from '../../bench/history/make-history.js';
import { MODES, WAITING_MODES } from '../../bench/modes.js';
import { Subject } from '../../bench/subject.js';
import { summaryOfFigures, withRow } from '../../bench/summary.js';
import { faultsOf, GROUPS } from '../../bench/table/mode.js';
import { HOOK_LIST } from '../../cli/hook-help.js';
import { COMMANDS } from '../../cli/program.js';
import { loadSettings } from '../../library/settings/settings.js';
import { createServer } from '../../recall/mcp/server.js';
import { DIALECTS } from '../../sources/hook-dialects.js';
import { SOURCE_NAMES } from '../../sources/registry.js';
import { createApi } from '../../web/server/api.js';
import { World } from '../support/world.js';

const ROWS = GROUPS.flatMap(({ rows }) => rows);
const world = new World();
afterAll(() => world.dispose());

/** A row's name is what it times, which a variant may follow. */
function expectRows(names: readonly string[], least: number): void {
  expect(names.length).toBeGreaterThanOrEqual(least);
  const isTimed = (name: string): boolean =>
    ROWS.some((row) => row === name || row.startsWith(`${name},`) || row.startsWith(`${name} -`));
  expect(names.filter((name) => !isTimed(name))).toEqual([]);
}

test('the table has every source and every command', () => {
  expectRows(SOURCE_NAMES, 8);
  expectRows(Object.values(COMMANDS).flatMap(Object.keys), 23);
});

test('it has every hook, dialect and event', () => {
  expectRows(HOOK_LIST.match(/hook-[\w-]+/g) ?? [], 5);
  expectRows(
    [...DIALECTS.keys()].map((agent) => `hook-event ${agent}`),
    4,
  );
  const types = [...readFileSync('sources/hook-events.ts', 'utf8').matchAll(/readonly type: '([\w-]+)'/g)];
  // The dialects' rows are those of `ran`.
  expectRows(
    types.flatMap(([, type]) => (type === 'ran' ? [] : `hook-event, ${type}`)),
    8,
  );
});

test('it has every route', async () => {
  const options = { db: world.db };
  const { routes } = createApi({ options, settings: await loadSettings(options), suggest: String, updates: false });
  expectRows(
    routes.flatMap(({ method, path }) => (method === 'ALL' ? [] : `${method} /api${path}`)),
    25,
  );
});

test('it has every MCP mode', async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([createServer({ db: world.db }).connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  await client.close();
  expectRows(
    tools.flatMap(({ inputSchema }) => inputSchema.properties.mode.enum.map((mode) => `mcp ${mode}`)),
    9,
  );
});

test('each source loads what its writer wrote, and a missing row is noticed', () => {
  using history = new Subject((dir) => makeHistory(dir, 0.02, 7));
  const counts = total(Object.values(history.truth.counts));
  history.firstRun();
  expect(() => history.checkCounts(counts)).not.toThrow();
  expect(() => history.checkCounts({ edits: counts.edits + 1 })).toThrow('The archive holds');
});

test.each([
  [0.2, 0.9, true, []],
  [0.002, 0.04, true, []],
  [0.2, 1.1, true, ['OVER A SECOND']],
  [1, 9, false, []],
  [1, Number.NaN, false, ['FAILED']],
  [1, 11, false, ['GROWS FASTER THAN ITS INPUT']],
])('from %s to %s seconds', (usual, large, isQuick, faults) => {
  expect(faultsOf({ row: 'any', usual, large, isQuick })).toEqual(faults);
});

test('the page has a row for each mode and each group, and no other', () => {
  const named = [...readFileSync('docs/performance.md', 'utf8').matchAll(/^\| (?!-)`?(.+?)`? +\|/gm)].map(
    ([, name]) => name,
  );
  const modes = ['real', ...Object.keys({ ...MODES, ...WAITING_MODES }), 'meaning'];
  expect(named).toEqual(['Group', ...GROUPS.map(({ name }) => name), 'Mode', ...modes]);
});

test("a mode's figures replace its row of the page", () => {
  const { cells, isOver } = summaryOfFigures('load', [
    ['run/parse', 1.6, 1.5],
    ['MiB', 300.4, 448],
  ]);
  expect(isOver).toBe(true);
  expect(withRow('| `load`  | old |\n| `fat` | old |', cells)).toBe(
    '| `load` | run/parse **1.60** (1.5); MiB 300 (448) |\n| `fat` | old |',
  );
  expect(() => withRow('', cells)).toThrow('no row');
});
