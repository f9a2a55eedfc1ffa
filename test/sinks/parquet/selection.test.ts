import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { ENTRY_VIEWS } from '../../../sinks/duckdb/schema/views.js';
import { TABLES } from '../../../sinks/parquet/layout.js';
import { STORES } from '../../sources/conformance/claude.js';
import { index, say } from '../../support/archive-probes.js';
import { sharedArchive } from '../../support/shared-archive.js';
import { newWorld, type World } from '../../support/world.js';
import { asFirstRelease, exportOf, lakeRows } from './lake.js';

const rows = (world: World, sql: string) => lakeRows(world.path('lake'), sql);
const exported = async (world: World) => (await rows(world, 'SELECT DISTINCT source FROM entries ORDER BY 1')).flat();

async function twoAgents(name = 'ann'): Promise<World> {
  const archive = await sharedArchive(`two-agents-${name}`, async (builder) => {
    builder.junie(name, [s.prompt('p', 'one'), s.live(s.usage('small', 0.5, 10, 1))]);
    index(builder, { [name]: ['/src/shop'] });
    const files = (await STORES[0]?.render(['alpha'], 'note')) ?? {};
    for (const [file, content] of Object.entries(files)) builder.write(`claude/${file}`, content);
    await builder.run({ claudeRoots: [builder.path('claude')] });
  });
  const world = newWorld();
  world.configure({ name });
  world.copyArchive(archive);
  return world;
}

test('the folder remembers its sources until they are named again', async () => {
  const world = await twoAgents();
  await expect(exportOf(world, { sources: ['juni'] })).rejects.toThrow('There is no source "juni"');
  await exportOf(world, { sources: ['junie'] });
  expect([(await exportOf(world, { content: false })).sources, await exported(world)]).toEqual([['junie'], ['junie']]);
  await exportOf(world, { sources: [] });
  expect(await exported(world)).toEqual(['claude', 'junie']);
  expect(await rows(world, 'SELECT count(git_branch), count(project_root) FROM sessions')).toEqual([[0, 0]]);
});

test.each([
  ['--all-sources', ['claude', 'junie']],
  ['--source=claude', ['claude']],
])('after the manifest is lost, no source is dropped or added unasked: %s', async (flag, sources) => {
  const world = await twoAgents();
  await exportOf(world);
  world.remove('lake/_manifests/ann.json');
  const twoParts = ['export', 'lake', '--all-projects', '--content'];
  const refused = await world.call(twoParts);
  expect(await exported(world)).toEqual(['claude', 'junie']);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--source or --all-sources') });
  expect((await world.call([...twoParts, flag])).status).toBe(0);
  expect(await exported(world)).toEqual(sources);
});

test("the first release's files have every column, alone and among new ones, and keep to their sources", async () => {
  const world = await twoAgents();
  await exportOf(world, { sources: ['junie'] });
  const views = [...TABLES, ...ENTRY_VIEWS.map(({ name }) => name)];
  // Those files do not say how many calls a row sums.
  const known = (view) => (view === 'usage' ? '(SELECT * REPLACE (NULL AS summed_calls) FROM usage)' : view);
  const everything = `SELECT ${views.map((view) => `(SELECT list(r ORDER BY r) FROM ${known(view)} r WHERE archive = 'ann')`).join()}`;
  const before = await rows(world, everything);
  await asFirstRelease(world.path('lake'), 'ann');
  expect(await rows(world, everything)).toEqual(before);

  // A manifest speaks for its own archive.
  expect(await exportOf(await twoAgents('bob'), { folder: world.path('lake') })).toMatchObject({ sources: [] });
  expect(await rows(world, everything)).toEqual(before);
  expect(await exportOf(world)).toMatchObject({ sources: ['junie', 'jetbrains'], months_unchanged: 0 });
  expect(await rows(world, "SELECT DISTINCT source FROM entries WHERE archive = 'ann'")).toEqual([['junie']]);
});

test.each([
  ['all of it', ['first', 'second']],
  ['only its start', ['first']],
])("a delegated chat stands in, whole, for an agent's session that holds %s and stays behind", async (_, prompts) => {
  const world = newWorld();
  const chat = s.chat('chat', [s.asked('1', 'first'), s.asked('2', 'second')], { model: 'agent_junie' });
  world.write('jetbrains/IDEA2026.1/workspace/w.xml', s.workspace([chat]));
  world.write('jetbrains/IDEA2026.1/aia-task-history/chat.agentsession', 'acp.registry.junie:twin');
  await world.run();
  const entries = 'SELECT entry_id, session_id, seq, turn, occurred_at, text FROM entries ORDER BY session_id, seq';
  const alone = await world.rows(entries);
  say(world, 'twin', ...prompts);
  await world.run();

  await exportOf(world, { sources: ['jetbrains'] });
  expect([await rows(world, entries), await rows(world, 'SELECT session_id FROM sessions')]).toEqual([
    alone,
    [['jetbrains:chat']],
  ]);
  await exportOf(world, { sources: [] });
  expect(await rows(world, entries)).toEqual(await world.rows(entries));
  expect(await rows(world, 'SELECT count(*) FROM entries')).toEqual([[2]]);
});
