import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { claude } from '../../../sources/claude/source.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const MAIN = `${c.PROJECT}/one.jsonl`;
const FILE = `${c.PROJECT}/one/subagents/agent-a0123456789abcdef`;
const NAME = 'Explore agent-a0123456: Count the files';
const LONG = 'x'.repeat(2000);
const timed = (lines: c.Line[]) => lines.map((line, n) => ({ ...line, timestamp: c.at(10 + n) }));
const start = (id: string, prompt = 'count') =>
  c.call(id, 'Task', { subagent_type: 'Explore', description: 'Count the files', prompt });

describe('a sub-agent that the main log relays', () => {
  const counting = (outputTokens: number) =>
    c.assistant(
      'count',
      { type: 'tool_use', id: c.longId('toolu_wc'), name: 'Bash', input: { command: 'wc' } },
      { usage: c.tokens(outputTokens) },
    );
  const work = (outputTokens: number) =>
    timed([c.user('job', 'count'), counting(outputTokens), c.result('wc', LONG), ...c.bash('ls', 'ls', LONG)]);
  const main = {
    [MAIN]: c.log('one', [c.user('ask', 'check'), start('task'), ...c.relayed('a0123456789abcdef', 'task', work(1))]),
  };
  const file = (lines = 5) => ({ [`${FILE}.jsonl`]: c.log('one', work(50).slice(0, lines), { isSidechain: true }) });

  test('has its steps and its tokens, under its name', async () => {
    const { rows } = await loadStates(claude, main);
    expect(rows.filter(({ subagent }) => subagent === NAME)).toMatchObject([
      { kind: 'command', text: 'wc', output: LONG, exitCode: 0, branch: 'main', occurredAt: Date.parse(c.at(11)) },
      { usage: { outputTokens: 1 } },
      { kind: 'command', text: 'ls' },
      { usage: { outputTokens: 10 } },
    ]);
  });

  test('counts once, as its own file has it, whichever is read first and whichever goes', async () => {
    const { rows } = await loadStates(claude, { ...main, ...file() });
    expect(rows.flatMap(({ usage }) => usage?.outputTokens ?? [])).toEqual([10, 50, 10]);
    expect((await loadStates(claude, main, file())).rows).toEqual(rows);
    expect((await loadStates(claude, file(), main)).rows).toEqual(rows);
    for (const gone of [MAIN, `${FILE}.jsonl`]) {
      const store = new ScratchStore(claude);
      const archive = await store.load({ ...main, ...file() });
      rmSync(store.path(gone));
      expect((await store.load({}, archive)).rows).toEqual(rows);
    }
  });

  test('gets from there what its own file lacks', async () => {
    const { rows } = await loadStates(claude, { ...main, ...file(2) });
    expect(rows).toEqual((await loadStates(claude, { ...main, ...file() })).rows);
  });
});

test('the file beside its log names a sub-agent as its call does', async () => {
  const archive = await loadStates(claude, {
    [`${FILE}.jsonl`]: c.log('one', [c.answer('found', 'three')]),
    [`${FILE}.meta.json`]: '{"agentType":"Explore","description":"Count the files"}',
  });
  expect(archive.rows[0]?.subagent).toBe(NAME);
});

test('sub-agents whose lines are mixed into the main log are told apart', async () => {
  const after = (parent: string | null, line: c.Line) => ({
    ...line,
    isSidechain: true,
    parentUuid: parent && c.longId(parent),
  });
  const { rows } = await loadStates(claude, {
    [MAIN]: c.log('one', [
      start('t1', 'front'),
      start('t2', 'back'),
      after(null, c.user('front', 'front')),
      after(null, c.user('back', 'back')),
      after('front', c.answer('f', 'one')),
      after('back', c.answer('b', 'two')),
    ]),
  });
  expect(rows.filter(({ kind }) => kind === 'answer').map(({ subagent }) => subagent)).toEqual(
    ['front', 'back'].map((id) => `Explore agent-${c.longId(id)}: Count the files`),
  );
});
