import { expect, test } from 'vitest';
import type { Item } from '../../../pipeline/model.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';
import { callItems } from '../../../sources/calls/call-items.js';

const called = (name: string, input: unknown, output: string): Item[] =>
  callItems({ type: 'other', tool: `mcp__acp__${name}`, input }, { ending: 'done', output });

test.each([
  ['Exited with code 0.Final output:\n\nok\n', { status: 'completed', exitCode: 0, output: 'ok\n', truncated: false }],
  ['Timed out. New output:\n\nslow', { status: 'failed', exitCode: null, output: 'slow' }],
  ['Interrupted by the user. Signal `SIGINT`. Final output:\n\n', { status: 'cancelled', output: '' }],
  ['Tool cancelled by user', { status: 'cancelled' }],
  ['Running bash command failed: no terminal', { status: 'failed', exitCode: null }],
  [
    'Exited with code 0.Final output:\n\na\n\nCommand output was too long, so it was truncated to 1 bytes.',
    { output: 'a', truncated: true },
  ],
])('a command is read from the answer %j', (answer, expected) => {
  expect(called('Bash', { command: 'make' }, answer)).toMatchObject([{ kind: 'command', text: 'make', ...expected }]);
});

test('an edit takes its hunks from the answer, and a write never claims to know what it replaced', () => {
  const edit = { file_path: 'a', old_string: 'x', new_string: 'y' };
  const hunk = '@@ -7,1 +7,1 @@\n-x\n+y\n';
  expect(called('Edit', edit, `Index: a\n===\n--- a\n+++ a\n${hunk}`)).toMatchObject([
    { diff: hunk, diffFit: 'exact' },
  ]);
  expect(called('Edit', edit, 'Editing file failed: not found')).toMatchObject([{ kind: 'edit', status: 'failed' }]);
  expect(called('write', { abs_path: 'a', content: 'x' }, '')).toMatchObject([
    { tool: 'create', change: { after: 'x', passage: true } },
  ]);
});

test('a background command gets its output and its end from the calls that follow it', () => {
  const start = (id: string) => called('Bash', { command: id }, `Command started in background with id: ${id}`);
  const ended = called('BashOutput', { bash_id: 'build' }, 'Exited with code 2.Final output:\n\ntwo\n');
  const steps = [
    ...['build', 'serve', 'watch'].map(start),
    called('BashOutput', { bash_id: 'build' }, 'New output:\n\none\n'),
    ended,
    ended,
    called('KillShell', { shell_id: 'serve' }, 'Command killed successfully.'),
  ];
  const fold = new SessionFold('claude:a');
  fold.add({ sessionId: 'claude:a', updates: steps.map((items, ordinal) => ({ step: `${ordinal}`, items, ordinal })) });
  const { entries } = fold.finish({ id: 'unit', readerVersion: 1 });
  expect(entries.filter(({ kind }) => kind === 'command')).toMatchObject([
    { text: 'build', status: 'failed', exitCode: 2, output: 'one\ntwo\n' },
    { text: 'serve', status: 'cancelled' },
    { text: 'watch', status: 'running' },
  ]);
});
