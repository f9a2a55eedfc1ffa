// How rollouts are found, and how they make up sessions.
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/codex-log.js';
import { jsonl } from '../../../fixtures/stores.js';
import { codex } from '../../../sources/codex/source.js';
import { MAX_LINE_BYTES } from '../../../sources/io/limits.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const FILE = c.fileOf(c.ROOT);
const exchange = (turnId, word, total) => [
  ...(turnId ? c.turn(turnId) : []),
  ...c.asked(`ask ${word}`),
  ...c.ran(`call-${word}`, `make ${word}`),
  c.counted(total, 9),
];
const FIRST = [c.meta(c.ROOT), ...exchange(c.uuid(101), 'one', 10)];
const ONE = ['ask one', 'make one', null];
const originsOf = (archive, id) => archive.rows.flatMap((row) => (row.sessionId === `codex:${id}` ? row.origin : []));

describe('a fork', () => {
  const FORK = c.uuid(200);
  const forked = (parent, own) => ({
    [c.fileOf(FORK)]: c.rollout([c.meta(FORK, { forked_from_id: c.ROOT }), ...parent, ...own], c.T0 + 1e6),
  });

  test("holds its parent's turns as inherited, under the parent's origins", async () => {
    const archive = await loadStates(codex, {
      [FILE]: c.rollout(FIRST),
      ...forked(FIRST, exchange(c.uuid(201), 'one', 20)),
    });
    const [parent, fork] = [originsOf(archive, c.ROOT), originsOf(archive, FORK)];
    expect(fork.map((origin) => parent.indexOf(origin))).toEqual([0, 1, 2, -1, -1, -1]);
    expect(archive.rows.slice(3).map((row) => row.inherited)).toEqual([true, true, true, false, false, false]);
    expect(archive.about(`codex:${FORK}`)).toMatchObject({ forkedFrom: `codex:${c.ROOT}` });
  });

  test('without turn ids shares origins with its parent, and not with a lookalike', async () => {
    const old = exchange(null, 'one', 10);
    const archive = await loadStates(codex, {
      [FILE]: c.rollout([c.meta(c.ROOT), ...old]),
      [c.fileOf('other')]: c.rollout([c.meta('other'), ...old]),
      ...forked([c.meta(c.ROOT), ...old], exchange(null, 'two', 20)),
    });
    const parent = originsOf(archive, c.ROOT);
    expect(originsOf(archive, FORK).map((origin) => parent.indexOf(origin))).toEqual([0, 1, 2, -1, -1, -1]);
    expect(originsOf(archive, 'other').filter((origin) => parent.includes(origin))).toEqual([]);
  });
});

describe('a sub-agent', () => {
  const [CHILD, GRANDCHILD] = [c.uuid(110), c.uuid(120)];
  const at = (seconds, lines) =>
    lines.map((line) => ({ ...line, timestamp: new Date(c.T0 + seconds * 1000).toISOString() }));

  test('at any depth works in its root session, in time order, without its task or its copy of the parent', async () => {
    const child = [...exchange(c.uuid(111), 'child', 20)];
    const spawned = (id, parent, name) =>
      c.meta(id, { ...c.spawnedBy(parent, name), forked_from_id: parent, session_id: id, cwd: '/elsewhere' });
    const files = {
      [c.fileOf(GRANDCHILD)]: c.rollout(
        at(30, [spawned(GRANDCHILD, CHILD, 'Bo'), ...FIRST, ...child, ...exchange(c.uuid(121), 'grandchild', 30)]),
      ),
      [c.fileOf(CHILD)]: c.rollout([
        ...at(20, [spawned(CHILD, c.ROOT, 'Al'), ...FIRST, ...child]),
        ...at(40, c.answered('seen')),
      ]),
      [FILE]: c.rollout([...FIRST, ...at(50, c.answered('all done'))]),
    };
    const { [FILE]: _, ...agents } = files;
    for (const archive of [await loadStates(codex, files), await loadStates(codex, agents, files)]) {
      expect([...archive.sessions.keys()]).toEqual([`codex:${c.ROOT}`]);
      expect(archive.select('subagent', 'text').map((row) => row.join(' ').trim())).toEqual([
        'ask one',
        'make one',
        '',
        'Al make child',
        'Al',
        'Bo make grandchild',
        'Bo',
        'Al seen',
        'all done',
      ]);
      expect(archive.about(`codex:${c.ROOT}`)).toMatchObject({ projectDir: '/src/shop' });
      expect(archive.about(`codex:${c.ROOT}`)).not.toHaveProperty('forkedFrom');
    }
  });

  test('has a name that no other of its session has, and a task unless the model set that', async () => {
    const agent = (n, parent, source) => ({
      [c.fileOf(c.uuid(n))]: c.rollout(
        [
          c.meta(c.uuid(n), { parent_thread_id: parent, ...source }),
          ...c.turn(c.uuid(n + 1)),
          ...c.asked(`task ${n}`),
          ...c.answered(`answer ${n}`),
        ],
        c.T0 + n * 1e5,
      ),
    });
    const archive = await loadStates(codex, {
      ...agent(110, c.ROOT, c.spawnedBy(c.ROOT, 'Al')),
      ...agent(120, c.uuid(105), c.spawnedBy(c.uuid(105), 'Al')),
      ...agent(130, c.uuid(110), c.spawnedBy(c.uuid(110), 'Al')),
      ...agent(140, c.ROOT, { source: { subagent: 'review' } }),
    });
    expect(archive.select('subagent', 'text', 'generated')).toEqual([
      ['Al', 'answer 110', false],
      ['Al 2', 'answer 130', false],
      ['review', 'task 140', true],
      ['review', 'answer 140', false],
      ['Al', 'answer 120', false],
    ]);
  });

  test('with ids that do not sort by age skips the turns that its parent has', async () => {
    const parent = [c.meta('root'), ...exchange('z', 'one', 10)];
    const own = c.meta('child', { ...c.spawnedBy('root', 'Al'), forked_from_id: 'root' });
    const archive = await loadStates(codex, {
      [c.fileOf('root')]: c.rollout(parent),
      [c.fileOf('child')]: c.rollout([own, ...parent, ...exchange('a', 'two', 20)], c.T0 + 1e6),
    });
    expect(archive.texts).toEqual([...ONE, 'make two', null]);
  });
});

describe('one thread', () => {
  test('goes on in a second file after a revert, and keeps the undone turn', async () => {
    const archive = await loadStates(codex, {
      [FILE]: c.rollout(FIRST),
      [c.fileOf(`${c.ROOT}_${c.uuid(300)}`)]: c.rollout(
        [c.meta(c.ROOT), ...exchange(c.uuid(301), 'one', 10)],
        c.T0 + 1e6,
      ),
    });
    expect([archive.sessions.size, archive.texts]).toEqual([1, [...ONE, ...ONE]]);
  });

  test('keeps its entries when it is migrated', async () => {
    const [start, tools] = [
      [c.meta(c.ROOT), ...c.turn(c.uuid(101))],
      [...c.ran('1', 'make'), c.counted(10, 9)],
    ];
    const thoughts = ['a', 'b'].map((text) => c.event('agent_reasoning', { text }));
    const legacy = { [FILE]: c.rollout([...start, ...c.asked('go'), ...thoughts, ...tools, ...c.answered('ok')]) };
    const items = [c.userItem('go'), c.item('Reasoning', { id: 'item-2', summary_text: ['a', 'b'] })];
    const migrated = { [FILE]: c.rollout([...start, ...items, ...tools, c.agentItem('ok')]) };
    const rows = async (...states) => (await loadStates(codex, ...states)).select('key', 'text', 'removed');
    expect(await rows(legacy, migrated)).toEqual(await rows(legacy));
  });

  test('is the same unit when it is archived and compressed', async () => {
    const store = new ScratchStore(codex);
    const archived = c.fileOf(c.ROOT, 'archived_sessions');
    const archive = await store.load({ [FILE]: c.rollout(FIRST), 'archived_sessions/.keep': '' });
    const before = structuredClone(archive.sessions);
    renameSync(store.path(FILE), store.path(archived));
    expect((await store.load({ [`${archived}.zst`]: 'half written' }, archive)).sessions).toEqual(before);
    expect(archive.damage).toEqual([]);
    rmSync(store.path(archived));
    expect((await store.load({ [`${archived}.zst`]: c.zstandard(c.rollout(FIRST)) }, archive)).sessions).toEqual(
      before,
    );
    expect((await store.load({})).texts).toEqual(ONE);
  });

  test('in a cut compressed file gives the lines before the cut', async () => {
    const archive = await loadStates(codex, { [`${FILE}.zst`]: c.zstandard(c.rollout(FIRST)).subarray(0, -20) });
    expect([archive.texts, archive.problems.map(({ code }) => code)]).toEqual([['ask one', 'make one'], ['bad-zstd']]);
  });

  test('with a damaged first line is known by its name', async () => {
    const archive = await loadStates(codex, { [FILE]: `x${c.rollout(FIRST)}` });
    expect([archive.texts, archive.about(`codex:${c.ROOT}`).projectDir]).toEqual([ONE, '/src/shop']);
  });

  test('keeps a prompt beside images that pass the limit for a line', async () => {
    const images = [`data:image/png;base64,${'A'.repeat(MAX_LINE_BYTES + 1e7)}`];
    const archive = await loadStates(codex, {
      [FILE]: c.rollout([c.meta(c.ROOT), c.event('user_message', { message: 'look', images })]),
    });
    expect([archive.texts, archive.damage]).toEqual([['look'], []]);
  });

  test('is titled by the index, else by its log, and is read again when renamed', async () => {
    const store = new ScratchStore(codex);
    const archive = await store.load({
      [FILE]: c.rollout([...FIRST, c.event('thread_name_updated', { thread_name: 'Logged' })]),
    });
    expect(archive.about(`codex:${c.ROOT}`).title).toBe('Logged');
    store.write({ 'session_index.jsonl': jsonl(['Old', 'New'].map((thread_name) => ({ id: c.ROOT, thread_name }))) });
    await archive.run(codex, [store.root]);
    expect(archive.about(`codex:${c.ROOT}`).title).toBe('New');
  });
});

describe('homes', () => {
  test.each(['sessions', 'sessions/2026'])('a root may be %s', async (folder) => {
    const store = new ScratchStore(codex);
    store.write({ [FILE]: c.rollout(FIRST) });
    const archive = new MemoryArchive();
    await archive.run(codex, [store.path(folder)]);
    expect(archive.texts).toEqual(ONE);
  });

  test.each([
    ['linux', '.config'],
    ['darwin', 'Library/Application Support'],
    ['win32', 'AppData/Roaming'],
  ])("Air's home is found on %s, and a thread in it resumes there", (platform, settings) => {
    const store = new ScratchStore(codex);
    const air = store.path(`${settings}/JetBrains/Air/.codex`);
    store.write({ [join(settings, 'JetBrains/Air/.codex', FILE)]: '' });
    const env = { home: store.root, accountHome: store.root, platform, variables: {} };
    expect(codex.defaultRoots(env)).toEqual([store.path('.codex'), air]);
    expect(codex.resume({ nativeId: c.ROOT, units: [join(air, FILE)] }, env).variables).toEqual({ CODEX_HOME: air });
  });

  test("an IDE's home is found, and a thread in it resumes with CODEX_HOME", () => {
    const store = new ScratchStore(codex);
    const [own, ides] = [store.path('.codex'), store.path('.cache/JetBrains/GoLand2026.2/aia/codex')];
    store.write({ [`.cache/JetBrains/GoLand2026.2/aia/codex/${FILE}`]: '', '.cache/JetBrains/Toolbox/x': '' });
    const env = { home: store.root, accountHome: store.root, platform: 'linux', variables: {} };
    const resume = (home) => codex.resume({ nativeId: c.ROOT, units: [join(home, FILE)] }, env);
    expect(codex.defaultRoots(env)).toEqual([own, ides]);
    expect(resume(own)).toEqual({ words: ['codex', 'resume', c.ROOT] });
    expect(resume(ides).variables).toEqual({ CODEX_HOME: ides });
  });
});
