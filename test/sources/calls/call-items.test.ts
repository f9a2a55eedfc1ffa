import { describe, expect, test } from 'vitest';
import { type Action, DONE, type Ending, RUNNING, readFrom, statedEnding } from '../../../sources/calls/action.js';
import { callItems } from '../../../sources/calls/call-items.js';
import { createdFile } from '../../../sources/calls/file-edit.js';

const CALL = { tool: 'T', input: { path: 'a', text: 'say "hi"' } };
const ACTIONS: Action[] = [
  { type: 'run', command: 'make' },
  { type: 'read', path: 'a' },
  { type: 'edit', files: [createdFile('a', 'x')] },
  { type: 'ask', questions: [{ question: 'Which?' }] },
  { type: 'plan', text: 'Ship' },
];
const OWN_KINDS = ['command', 'file_view', 'edit', 'question', 'plan'];
const itemsOf = (ending: Ending, call = {}) =>
  ACTIONS.flatMap((action) => callItems({ ...action, ...call }, { ending, output: 'told' }));

describe('an action', () => {
  test('that was done is an entry of its kind, and a file tool keeps no output', () => {
    expect(itemsOf('done', CALL).map(({ kind, status, text }) => [kind, status, text])).toEqual([
      ['command', 'completed', 'make'],
      ['file_view', 'completed', null],
      ['edit', 'completed', null],
      ['question', 'completed', 'Which?'],
      ['plan', null, 'Ship'],
    ]);
  });

  test('that was refused keeps its kind and the reason, and gets no exit code', () => {
    const items = itemsOf('refused', CALL);
    expect(items).toMatchObject(OWN_KINDS.map((kind) => ({ kind, status: 'refused' })));
    expect(items.slice(0, 3)).toMatchObject([{ exitCode: null, output: 'told' }, { text: 'told' }, { text: 'told' }]);
  });

  test.each(['running', 'failed', 'cancelled'] as const)('that is %s is no view, edit or plan', (status) => {
    const tool = { kind: 'tool', tool: 'T', status, text: 'path: a\ntext: say "hi"', output: 'told' };
    const [command, question] = [
      { kind: 'command', status },
      { kind: 'question', status },
    ];
    expect(itemsOf(status, CALL)).toMatchObject([command, tool, tool, question, tool]);
  });

  test('whose call is not logged keeps its kind when it fails', () => {
    expect(itemsOf('failed').map(({ kind }) => kind)).toEqual(OWN_KINDS);
  });

  test('that names no file is its call, or else nothing', () => {
    expect(callItems({ type: 'edit', files: [], ...CALL }, DONE)).toMatchObject([{ kind: 'tool', tool: 'T' }]);
    expect(callItems({ type: 'read', path: null }, DONE)).toEqual([]);
  });
});

test.each([
  ['IN_PROGRESS', 'running'],
  ['REJECTED', 'refused'],
  ['declined', 'refused'],
  ['CANCELED', 'cancelled'],
  ['PAUSED', 'paused'],
  [7, null],
])('the logged status %s is stored as %s', (logged, status) => {
  expect(callItems({ type: 'run', command: 'make' }, statedEnding(logged))).toMatchObject([{ status }]);
});

test.each([
  [null, null, null],
  [10, 5, 'lines 10-14'],
  [0, 5, 'lines 1-5'],
  [null, 5, 'lines 1-5'],
  [10, null, 'lines 10-'],
])('a read from %s of %s lines has the range %s', (offset, count, summary) => {
  expect(callItems(readFrom('a', offset, count), DONE)).toMatchObject([{ summary }]);
});

test('plans, questions and replies read as text', () => {
  const todos = [{ content: 'find', status: 'completed' }, { step: 'fix', status: 'in_progress' }, null];
  expect(callItems({ type: 'plan', todos }, DONE)[0]?.text).toBe('- [completed] find\n- [running] fix');
  const questions = [
    { question: 'Which?', options: ['a', { label: 'b', description: 'fast' }] },
    { question: 'When?' },
  ];
  const replies = [{ question: 'Which?', answer: ['a', 'b'] }];
  const [first, second, reply] = callItems({ type: 'ask', questions }, { ...DONE, replies });
  expect([first?.output, second?.text]).toEqual(['a\nb: fast', 'When?']);
  expect(reply).toEqual({ kind: 'reply', text: 'a\nb', summary: 'Which?' });
});

describe("the IDE's tools", () => {
  const input = { command: 'make' };
  const output = '{"command_exit_code":2,"command_output":"no rule"}';

  test.each(['idea/', 'idea.', 'idea-', 'idea_', 'idea__', 'mcp__idea__'])('are known behind %s', (server) => {
    const call: Action = { type: 'other', tool: `${server}execute_terminal_command`, input };
    expect(callItems(call, RUNNING)).toMatchObject([{ kind: 'command', text: 'make', status: 'running' }]);
    expect(callItems(call, { ...DONE, output })).toMatchObject([{ kind: 'command', exitCode: 2, output: 'no rule' }]);
  });

  test.each(['', 'ssh_', 'idea/safe_', 'idea_safe_', 'mcp__idea__safe_'])(
    'are not taken for "%s" and their name',
    (front) => {
      const tool = `${front}execute_terminal_command`;
      expect(callItems({ type: 'other', tool, input }, { ...DONE, output })).toMatchObject([
        { kind: 'tool', tool, output },
      ]);
    },
  );
});
