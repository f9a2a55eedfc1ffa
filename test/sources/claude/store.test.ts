import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { claude } from '../../../sources/claude/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const MAIN = `${c.PROJECT}/one.jsonl`;
const FOLDER = `${c.PROJECT}/one/subagents`;
const at = (second: number, line: c.Line): c.Line => ({ ...line, timestamp: c.at(second) });
const sub = (...lines: c.Line[]) => c.log('one', lines, { isSidechain: true, cwd: '/src/elsewhere' });
const said = (archive: MemoryArchive) =>
  archive.rows.filter(({ kind }) => kind !== 'usage').map((row) => `${row.subagent ?? '-'} ${row.text}`);
const callCount = (archive: MemoryArchive) => archive.rows.filter(({ usage }) => usage).length;

const main = c.log('one', [
  c.user('ask', 'check'),
  c.call('task', 'Agent', { prompt: 'count' }),
  at(20, c.result('task', 'instructions, then 3', { agentId: 'a1', content: [{ text: '3' }], usage: c.tokens(99) })),
  at(21, c.answer('end', 'done')),
]);
const work = c.bash('wc', 'wc').map((line) => at(11, line));

describe('sub-agents', () => {
  test('belong to their session, where they ran, without their task or what they repeat', async () => {
    const archive = await loadStates(claude, {
      [MAIN]: main,
      [`${FOLDER}/agent-a1.jsonl`]: sub(at(10, c.user('task', 'count')), ...work),
      [`${FOLDER}/agent-a1.meta.json`]: '{"agentType":"Explore"}',
      [`${FOLDER}/workflows/w/agent-a2.jsonl`]: sub(at(5, c.answer('deep', 'deep'))),
      [`${FOLDER}/workflows/w/journal.jsonl`]: sub(c.answer('journal', 'no transcript')),
      [`${FOLDER}/agent-acompact-1.jsonl`]: main,
    });
    expect(said(archive)).toEqual(['- check', '- prompt: count', 'agent-a2 deep', 'Explore agent-a1 wc', '- done']);
    expect([archive.rows[1]?.output, callCount(archive), archive.about('claude:one').projectDir]).toEqual([
      '3',
      4,
      '/src/shop',
    ]);
  });

  test('of old versions lie beside the sessions, and warm-ups give only their tokens', async () => {
    const archive = await loadStates(claude, {
      [MAIN]: main,
      [`${c.PROJECT}/agent-a1.jsonl`]: sub(...work),
      [`${c.PROJECT}/agent-w1.jsonl`]: sub(c.answer('w1', 'ready')),
      [`${c.PROJECT}/agent-w2.jsonl`]: sub(c.user('warm', 'Warmup'), c.answer('w2', 'ready')),
    });
    expect(said(archive)).toEqual(['- check', '- prompt: count', 'agent-a1 wc', '- done']);
    expect([callCount(archive), archive.about('claude:one').projectDir]).toEqual([5, '/src/shop']);
  });

  test('are read when only they have grown, and outlive the log without marking it', async () => {
    const store = new ScratchStore(claude);
    const archive = await store.load({ [MAIN]: main, [`${FOLDER}/agent-a1.jsonl`]: '' });
    store.write({ [`${FOLDER}/agent-a1.jsonl`]: sub(...work) });
    await archive.run(claude, [store.root]);
    expect(said(archive)).toContain('agent-a1 wc');
    const { rows } = archive;
    rmSync(store.path(MAIN));
    expect((await store.load({}, archive)).rows).toEqual(rows);
    expect(said(await store.load({}))).toEqual(['agent-a1 wc']);
  });
});

test('side calls give their tokens and nothing else', async () => {
  const side = (uuid: string, part: c.Line) => ({
    type: 'attachment',
    uuid,
    attachment: { source: 'compact', ...part },
  });
  const archive = await loadStates(claude, {
    [MAIN]: c.log('one', [c.user('ask', 'hi')]),
    [`${FOLDER}/model-calls/calls.jsonl.record`]: sub(
      side('a', { sent: { model: 'model-b' } }),
      c.user('b', 'sum up'),
      side('c', { came: { usage: c.tokens(7) } }),
    ),
  });
  expect(archive.rows).toMatchObject([{ text: 'hi' }, { usage: { model: 'model-b', outputTokens: 7 } }]);
});

describe('a fork', () => {
  const history = (mark: c.Line = {}) => [at(1, c.user('ask', 'first')), at(2, c.answer('said', 'one', {}, mark))];
  const load = async (fork: c.Line[]) => {
    const own = at(60, c.user('own', 'second'));
    const archive = await loadStates(claude, {
      [MAIN]: c.log('one', history()),
      [`${c.PROJECT}/fork.jsonl`]: c.log('fork', [...fork, own]),
    });
    const rows = (id: string) => archive.rows.filter(({ sessionId }) => sessionId === `claude:${id}`);
    expect(
      rows('fork')
        .slice(0, -1)
        .map((row) => row.origin),
    ).toEqual(rows('one').map((row) => row.origin));
    return { facts: archive.about('claude:fork'), inherited: rows('fork').map((row) => row.inherited) };
  };

  test.each([{ requestSessionId: 'one' }, { sessionId: 'one' }])(
    'that names its parent with %o inherits all before',
    async (mark) => {
      expect(await load(history(mark))).toMatchObject({
        facts: { forkedFrom: 'claude:one' },
        inherited: [true, true, true, false],
      });
    },
  );

  test('that names nobody is as young as its first timed line', async () => {
    const { facts } = await load([{ type: 'queue-operation', timestamp: c.at(59) }, ...history()]);
    expect([facts.createdAt, facts.forkedFrom]).toEqual([Date.parse(c.at(59)), undefined]);
  });

  test('is not seen in sessions that merely share short ids', async () => {
    const session = (id: string, second: number) =>
      c.log(id, [at(second, c.assistant(id, { type: 'tool_use', id: 'call_0', name: 'Glob' }, { id: 'msg_1' }))]);
    const { rows } = await loadStates(claude, {
      [MAIN]: session('one', 1),
      [`${c.PROJECT}/two.jsonl`]: session('two', 2),
    });
    expect(new Set(rows.map((row) => row.origin)).size).toBe(4);
  });
});

test('a root is the home, its projects or one project, and nothing else in a home is read', async () => {
  const store = new ScratchStore(claude);
  store.write({ [MAIN]: main, 'history.jsonl': main, 'other/two.jsonl': main, [`${c.PROJECT}/empty.jsonl`]: '' });
  const sessions = async (root: string) => {
    const archive = new MemoryArchive();
    await archive.run(claude, [store.path(root)]);
    return [...archive.sessions.keys()];
  };
  for (const root of ['.', 'projects', c.PROJECT]) expect(await sessions(root)).toEqual(['claude:one']);
  rmSync(store.path('projects'), { recursive: true });
  expect(await sessions('.')).toEqual([]);
});

test('unknown types are counted by name, and noise is not', async () => {
  const store = new ScratchStore(claude);
  store.write({
    [MAIN]: c.log('one', [{ type: 'new-thing' }, { type: 'mode' }, c.assistant('a', { type: 'hologram' })]),
  });
  const report = new ReadReport();
  for (const unit of await claude.discover([store.root])) for await (const _ of unit.read(report));
  expect([...report.unknownKinds.keys()]).toEqual(['new-thing', 'block.hologram']);
});

test('a log that was set aside belongs to its session, before what came later', async () => {
  const [first, second] = [c.user('a', 'first'), at(5, c.user('b', 'second'))];
  const aside = {
    [`${c.PROJECT}/one.orphaned-200-ab12.jsonl`]: c.log('one', [first, second]),
    [`${c.PROJECT}/one.jsonl.superseded-100`]: c.log('one', [first]),
  };
  expect((await loadStates(claude, aside)).texts).toEqual(['first', 'second']);
  const archive = await loadStates(claude, { ...aside, [MAIN]: c.log('one', [at(9, c.user('c', 'third'))]) });
  expect(archive.select('sessionId', 'text', 'inherited')).toEqual(
    ['first', 'second', 'third'].map((text) => ['claude:one', text, false]),
  );
});

test('a session that began in a worktree names the checkout that it was made from', async () => {
  const state = { type: 'worktree-state', worktreeSession: { originalCwd: '/src/shop', worktreePath: '/trees/tax' } };
  const checkout = async (cwd: string) =>
    (await loadStates(claude, { [MAIN]: c.log('one', [state, c.user('a', 'hi')], { cwd }) })).about('claude:one')
      .checkout;
  expect([await checkout('/trees/tax/api'), await checkout('/src/shop')]).toEqual(['/src/shop', undefined]);
});
