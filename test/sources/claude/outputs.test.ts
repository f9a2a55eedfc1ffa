import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { MAX_FIELD_BYTES } from '../../../pipeline/stages/cap.js';
import { claude } from '../../../sources/claude/source.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const MAIN = `${c.PROJECT}/one.jsonl`;
const main = (...lines: c.Line[]) => ({ [MAIN]: c.log('one', lines) });

describe('a command in the background', () => {
  const started = [
    c.call('make', 'Bash', { command: 'make' }),
    c.result('make', 'Command running in background with ID: b7.'),
  ];
  const notice = (status: string, ending: string, id = 'b7') =>
    `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>\n<summary>Background command "exit code 9" ${ending}</summary>\n</task-notification>`;
  const failure = notice('failed', 'failed with exit code 2');
  const look = (id: string, tool: string, text: string) => [
    c.call(id, tool, { [tool === 'BashOutput' ? 'bash_id' : 'task_id']: 'b7' }),
    c.result(id, text),
  ];

  test.each<[string, c.Line[], string, number | null, string?]>([
    ['a notice', [c.user('n', failure)], 'failed', 2],
    ['a notice that is marked as one', [c.user('n', failure, { promptSource: 'system' })], 'failed', 2],
    [
      'a notice in mid-turn',
      [{ type: 'attachment', uuid: 'n', attachment: { type: 'queued_command', prompt: failure } }],
      'failed',
      2,
    ],
    [
      'a notice that stayed in the queue',
      [{ type: 'queue-operation', operation: 'enqueue', content: notice('completed', 'completed (exit code 0)') }],
      'completed',
      0,
    ],
    ['a kill', [c.user('n', notice('killed', 'was stopped'))], 'cancelled', null],
    ["another task's notice", [c.user('n', notice('failed', 'failed with exit code 2', 'b8'))], 'running', null],
    ['a stop', [...look('s', 'TaskStop', 'Stopped'), c.user('n', failure)], 'cancelled', null],
    [
      'a look at its output',
      [
        ...look('o', 'TaskOutput', '<status>failed</status>\n<exit_code>2</exit_code>\n<output>\nno rule\n</output>'),
        c.user('n', failure),
      ],
      'failed',
      2,
      'no rule',
    ],
    [
      'looks that each give the new output',
      [
        ...look('o', 'BashOutput', '<status>running</status>\n<stdout>\none\n</stdout>'),
        ...look('p', 'BashOutput', '<status>completed</status>\n<exit_code>0</exit_code>\n<stdout>\ntwo\n</stdout>'),
      ],
      'completed',
      0,
      'one\ntwo',
    ],
  ])('is told of by %s', async (_, lines, status, exitCode, output) => {
    const { rows } = await loadStates(claude, main(...started), main(...started, ...lines));
    expect(rows[0]).toMatchObject({ text: 'make', status, exitCode, ...(output && { output }) });
    expect(rows.filter(({ kind }) => kind === 'prompt')).toEqual([]);
  });

  test("of a sub-agent is told of in the session's log", async () => {
    const { rows } = await loadStates(claude, {
      ...main({ ...c.user('n', failure), timestamp: c.at(9) }),
      [`${c.PROJECT}/one/subagents/agent-a1.jsonl`]: c.log('one', started),
    });
    expect(rows[0]).toMatchObject({ subagent: 'agent-a1', status: 'failed', exitCode: 2 });
  });
});

test('a sub-agent in the background gets its report', async () => {
  const notice =
    '<task-notification><task-id>a1</task-id><status>completed</status><result>3 <status>failed</status></result></task-notification>';
  const { rows } = await loadStates(
    claude,
    main(
      c.call('t', 'Agent', { prompt: 'count' }),
      c.result('t', 'launched', { isAsync: true, agentId: 'a1' }),
      c.user('n', notice),
    ),
  );
  expect(rows[0]).toMatchObject({ tool: 'Agent', status: 'completed', output: '3 <status>failed</status>' });
});

describe('an output that was too long for the log', () => {
  const SAVED = `${c.PROJECT}/one/tool-results`;
  const preview = (path: string) =>
    `<persisted-output>\nOutput too large (40KB). Full output saved to: ${path}\n\nPreview:\nstart`;
  const make = (path = 'C:\\Users\\dev\\one\\tool-results\\b1.txt') =>
    main(
      c.call('m', 'Bash', { command: 'make' }),
      c.result('m', preview(path), { stdout: 'start', persistedOutputPath: path }),
    );

  test('is read when its file comes, and stays when that goes', async () => {
    const store = new ScratchStore(claude);
    const archive = await store.load(make());
    expect(archive.rows[0]).toMatchObject({ output: 'start', truncated: true });
    store.write({ [`${SAVED}/b1.txt`]: 'start to end' });
    await archive.run(claude, [store.root]);
    rmSync(store.path(SAVED), { recursive: true });
    await archive.run({ ...claude, readerVersion: claude.readerVersion + 1 }, [store.root]);
    expect(archive.rows[0]).toMatchObject({ output: 'start to end', truncated: false });
  });

  test('is read for a failure and for any tool, or else taken from the structured result', async () => {
    const { rows } = await loadStates(claude, {
      ...main(
        c.call('a', 'Bash', { command: 'make' }),
        c.error('a', `Exit code 2\n${preview('/x/a.txt')}`),
        c.call('b', 'mcp__db__rows', {}),
        c.result('b', preview('/x/b.json')),
        c.call('c', 'Grep', {}),
        c.result('c', preview('/x/c.txt'), { content: 'every match' }),
      ),
      [`${SAVED}/a.txt`]: 'no rule',
      [`${SAVED}/b.json`]: '[\n {"type": "text", "text": "every\\nrow"}]',
    });
    expect(
      rows.filter(({ usage }) => !usage).map(({ output, exitCode, truncated }) => [output, exitCode, truncated]),
    ).toEqual([
      ['no rule', 2, false],
      ['every\nrow', null, false],
      ['every match', null, false],
    ]);
  });

  test('keeps both ends of a huge file', async () => {
    const { rows } = await loadStates(claude, {
      ...make(),
      [`${SAVED}/b1.txt`]: `first\n${'line\n'.repeat(MAX_FIELD_BYTES)}last`,
    });
    const output = rows[0]?.output ?? '';
    expect([output.slice(0, 5), output.slice(-4), rows[0]?.truncated]).toEqual(['first', 'last', true]);
  });

  test("never comes from outside the session's folder", async () => {
    const store = new ScratchStore(claude);
    store.write({ 'private/b1.txt': 'private', [`${SAVED}/other.txt`]: '' });
    const output = async () => (await store.load(make(store.path('private/b1.txt')))).rows[0]?.output;
    expect(await output()).toBe('start');
    symlinkSync(store.path('private/b1.txt'), store.path(`${SAVED}/b1.txt`));
    expect(await output()).toBe('start');
    rmSync(store.path(SAVED), { recursive: true });
    symlinkSync(store.path('private'), store.path(SAVED));
    expect(await output()).toBe('start');
  });
});
