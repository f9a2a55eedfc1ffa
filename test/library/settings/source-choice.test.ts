import { cpSync, readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { diagnose } from '../../../library/checks/doctor.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { forgetSource } from '../../../library/write/forget.js';
import { type RunOptions, run } from '../../../library/write/run.js';
import { STORES } from '../../sources/conformance/claude.js';
import { delegate, importInto, say } from '../../support/archive-probes.js';
import { newWorld, type World } from '../../support/world.js';

afterEach(() => vi.unstubAllEnvs());

/** A machine with history in the default homes of Junie and Claude Code. */
async function machine() {
  const world = newWorld();
  vi.stubEnv('HOME', world.path('home'));
  vi.stubEnv('USERPROFILE', world.path('home'));
  say(world, 'a', 'one');
  cpSync(world.path('junie'), world.path('home/.junie/sessions'), { recursive: true });
  const files = (await STORES[0]?.render(['alpha'], 'note')) ?? {};
  for (const [name, content] of Object.entries(files)) world.write(`home/.claude/${name}`, content);
  const where = { db: world.db, config: world.config };
  return {
    world,
    plain: (options: RunOptions = {}) => run({ ...where, ...options }),
    others: async () => (await diagnose(where, (rest) => rest)).other_stores,
    forget: async (source: string) => forgetSource(await loadSettings(where), source),
  };
}

async function hasClaude(world: World): Promise<boolean> {
  return (await world.rows("SELECT 1 FROM sessions WHERE source = 'claude'")).length > 0;
}

test('a new archive reads every source, and lists each once', async () => {
  const { plain, world } = await machine();
  expect((await plain()).new_sources).toEqual([
    { source: 'claude', sessions: 1 },
    { source: 'junie', sessions: 1 },
  ]);
  say(world, 'b', 'two');
  expect(await plain({ junieRoots: [world.path('junie')] })).toMatchObject({ sessions_added: 1, new_sources: [] });
});

test.each<[string, RunOptions, Record<string, unknown>, string[]]>([
  ['nothing', {}, {}, ['claude', 'junie']],
  ['a root', { jetbrainsRoots: [] }, {}, ['claude', 'junie']],
  ['sources in the config file, and all sources', { allSources: true }, { sources: ['junie'] }, ['claude', 'junie']],
  ['a root and all sources', { jetbrainsRoots: [], allSources: true }, {}, ['claude', 'junie']],
  ['a root and a source', { jetbrainsRoots: [], source: 'claude' }, {}, ['claude']],
  ['two sources', { source: ['claude', 'jetbrains'] }, {}, ['claude']],
  ['a root in the config file', {}, { jetbrainsRoots: [] }, ['claude', 'junie']],
  ['sources in the config file', { jetbrainsRoots: [] }, { sources: ['claude'] }, ['claude']],
  ['a source over the config file', { source: 'junie' }, { sources: ['claude'] }, ['junie']],
])('a call that names %s', async (_, options, config, expected) => {
  const { plain, world } = await machine();
  world.configure(config);
  await plain(options);
  expect((await world.rows('SELECT DISTINCT source FROM sessions ORDER BY 1')).flat()).toEqual(expected);
});

test('a wrong choice is refused', async () => {
  const { plain } = await machine();
  await expect(plain({ source: ['junie', 'juni'] })).rejects.toThrow('There is no source "juni"');
  await expect(plain({ source: 'junie', allSources: true })).rejects.toThrow('not both');
});

test('a root in the environment moves its own source, and switches no other off', async () => {
  const { plain, world } = await machine();
  say(world, 'b', 'two');
  vi.stubEnv('DEJA_JUNIE_ROOT', world.path('junie'));
  expect((await plain()).new_sources).toEqual([
    { source: 'junie', sessions: 2 },
    { source: 'claude', sessions: 1 },
  ]);
});

test('an archive of format 1 reads every source', async () => {
  const { plain, others, world } = await machine();
  world.write(world.db, brotliDecompressSync(readFileSync('fixtures/archives/format-1.duckdb.br')));
  expect(await others()).toEqual([]);
  expect((await plain()).unread_roots).toEqual([]);
  expect(await hasClaude(world)).toBe(true);
});

test('an archive that an import makes leaves out the source that the other forgot, until all are asked for', async () => {
  const [old, { plain, world }] = [await machine(), await machine()];
  await old.plain();
  await old.forget('claude');
  await importInto(world, old.world.db);
  expect((await plain()).unread_roots).toMatchObject([{ source: 'claude', path: world.path('home/.claude') }]);
  expect(await hasClaude(world)).toBe(false);

  vi.stubEnv('CLAUDE_CONFIG_DIR', world.path('not-yet'));
  expect(await plain({ allSources: true })).toMatchObject({ units_read: 0, run_id: expect.any(String) });
  expect((await plain({ allSources: true })).run_id).toBeNull();
  vi.stubEnv('CLAUDE_CONFIG_DIR', '');
  await plain();
  expect(await hasClaude(world)).toBe(true);
});

test('a forgotten source stays out of runs and imports until it is asked for', async () => {
  const { plain, forget, others, world } = await machine();
  await plain();
  const [[nativeId]] = (await world.rows("SELECT native_id FROM sessions WHERE source = 'claude'")) as [[string]];
  delegate(world, 'chat', 'unused', 'ask alpha');
  world.write('jetbrains/IDEA2026.1/aia-task-history/chat.agentsession', `acp.registry.claude-acp:${nativeId}`);
  await world.run();
  const chats = () => world.rows("SELECT session_id FROM sessions WHERE source = 'jetbrains'");
  expect(await chats()).toEqual([]);
  cpSync(world.db, world.path('backup.duckdb'));

  expect(await forget('claude')).toMatchObject({ sessions_erased: 1 });
  expect(await chats()).toEqual([['jetbrains:chat']]);
  world.configure({ claudeRoots: [world.path('home/.claude')] });
  await plain({ full: true });
  await importInto(world, world.path('backup.duckdb'));
  expect([await hasClaude(world), await others()]).toMatchObject([false, [{ reason: 'forgotten' }]]);

  await plain({ source: 'claude' });
  expect([await hasClaude(world), await others(), await chats()]).toEqual([true, [], []]);
});
