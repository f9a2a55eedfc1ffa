import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { junie } from '../../../sources/junie/source.js';
import { MemoryArchive, type Row } from '../../support/memory-archive.js';
import { type Files, loadStates, ScratchStore } from '../../support/scratch-store.js';

const log = (...blocks: s.LogEvent[]): Files => ({
  'one/events.jsonl': s.junieLog(blocks.map((each) => s.live(each))),
});
const read = (...blocks: s.LogEvent[]): Promise<MemoryArchive> => loadStates(junie, log(...blocks));
const run = (rest: s.Fields = {}): s.LogEvent => s.ideCall('a', 'execute_terminal_command', { command: 'make' }, rest);
const replace = (stepId: string, oldText: string, newText: string, rest: s.Fields = {}): s.LogEvent =>
  s.ideCall(stepId, 'replace_text_in_file', { pathInProject: 'a.py', oldText, newText }, rest);

const ENVELOPE = '*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch';
const GIT_DIFF = `diff --git a/a.sql b/a.sql
--- a/a.sql
+++ b/a.sql
@@ -1,9 +1,9 @@
--- old remark
+++ new remark
diff --git a/new b/new
new file mode 100644
--- /dev/null
+++ b/new
@@ -0,0 +1 @@
+x
diff --git a/gone b/gone
deleted file mode 100644
diff --git a/from b/to
rename from from
rename to to
`;

const CASES: [string, s.LogEvent, Partial<Row>[]][] = [
  [
    'a command',
    run({ details: 'Built.' }),
    [{ kind: 'command', text: 'make', summary: 'Built.', output: null, exitCode: null, status: 'completed' }],
  ],
  ['a running command', run({ status: 'IN_PROGRESS', details: run().input }), [{ status: 'running', summary: null }]],
  ['a failed command', run({ status: 'FAILED' }), [{ kind: 'command', status: 'failed' }]],
  [
    "a command with the server's answer",
    run({ output: { command_output: 'no rule', command_exit_code: 2 } }),
    [{ output: 'no rule', exitCode: 2 }],
  ],
  ['a command that timed out', run({ output: '{"command_output":"","is_timed_out":true}' }), [{ status: 'failed' }]],
  [
    'a new file',
    s.ideCall('a', 'create_new_file', { pathInProject: 'n', text: 'x\n', overwrite: false }),
    [{ kind: 'edit', tool: 'create', path: 'n', diff: '@@ -0,0 +1,1 @@\n+x\n', diffFit: 'exact' }],
  ],
  [
    'a file that may have been overwritten',
    s.ideCall('a', 'create_new_file', { pathInProject: 'n', text: 'x\n', overwrite: true }),
    [{ tool: 'create', linesAdded: 1, diffFit: 'loose' }],
  ],
  ['a replacement', replace('a', 'x', ''), [{ kind: 'edit', linesAdded: 0, linesRemoved: 1, diffFit: 'loose' }]],
  [
    'a failed replacement',
    replace('a', 'x', 'y', { status: 'FAILED', details: 'No such text.' }),
    [{ kind: 'edit', status: 'failed', text: 'No such text.' }],
  ],
  [
    'a patch',
    s.ideCall('a', 'apply_patch', { patch: ENVELOPE }),
    [
      { path: 'b', tool: 'rename', linesAdded: 1, linesRemoved: 1 },
      { path: 'c', tool: 'delete' },
    ],
  ],
  [
    'a git diff with a miscounted hunk',
    s.ideCall('a', 'apply_patch', { input: GIT_DIFF }),
    [
      { path: 'a.sql', tool: 'modify', linesAdded: 1, linesRemoved: 1, diffFit: 'loose' },
      { path: 'new', tool: 'create', linesAdded: 1 },
      { path: 'gone', tool: 'delete' },
      { path: 'to', tool: 'rename', summary: 'renamed from from' },
    ],
  ],
  [
    'a plain unified diff',
    s.ideCall('a', 'apply_patch', {
      patch: '--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\n--- b\n+++ /dev/null\n@@ -1 +0,0 @@\n-z',
    }),
    [
      { path: 'a', diff: '@@ -1 +1 @@\n-x\n+y\n' },
      { path: 'b', tool: 'delete', linesRemoved: 1 },
    ],
  ],
  ['a read', s.ideCall('a', 'get_file_text_by_path', { pathInProject: 'a' }), [{ kind: 'file_view', path: 'a' }]],
  [
    'a read of some lines',
    s.ideCall('a', 'read_file', { file_path: 'a', start_line: 10, max_lines: 5 }),
    [{ kind: 'file_view', path: 'a', summary: 'lines 10-14' }],
  ],
  ["another IDE's server", run({ toolName: 'pycharm/execute_terminal_command' }), [{ kind: 'command' }]],
  ['a renamed server', replace('a', 'x', 'y', { toolName: 'mine/replace_text_in_file' }), [{ kind: 'edit' }]],
  ["a namesake on another program's server", run({ toolName: 'ssh/execute_terminal_command' }), [{ kind: 'tool' }]],
  ['any other tool', s.ideCall('a', 'get_file_problems', { filePath: 'a' }), [{ tool: 'idea/get_file_problems' }]],
  ['input that does not parse', run({ input: '{"command": "ma' }), [{ kind: 'tool', text: '{"command": "ma' }]],
  ['a patch that names no file', s.ideCall('a', 'apply_patch', { patch: 'oops' }), [{ kind: 'tool' }]],
];

test.each(CASES)('%s', async (_, block, rows) => {
  expect((await read(block)).rows).toMatchObject(rows);
});

describe('a hook sees the latest command', () => {
  const terminal = s.terminal('t', 'lint');
  test.each([
    [[terminal, run({ status: 'FAILED' })], 'make'],
    [[run(), terminal], 'lint'],
    [[terminal, run({ status: 'IN_PROGRESS' })], 'lint'],
  ])('wherever it ran (%#)', async (blocks, text) => {
    const store = new ScratchStore(junie);
    store.write(log(...blocks));
    const [live] = junie.live.logsOf([store.root], 'one');
    expect((await live?.latest())?.command?.text).toBe(text);
  });
});

describe("a result's list of changes", () => {
  const result = (stepId: string, after: string): s.LogEvent =>
    s.result(stepId, 'Done.', { changes: [s.change('a.py', 'keep\nx\n', after)] });

  test("is no second edit, and gives a file's only edit its exact diff", async () => {
    const archive = await read(replace('a', 'x', 'y'), result('r', 'keep\ny\n'), result('later', 'keep\ny\n'));
    expect(archive.select('kind', 'diff', 'diffFit')).toEqual([
      ['edit', '@@ -1,2 +1,2 @@\n keep\n-x\n+y\n', 'exact'],
      ['result', null, null],
      ['result', null, null],
    ]);
  });

  test('tells that a file was overwritten and not new', async () => {
    const write = s.ideCall('a', 'create_new_file', { pathInProject: 'a.py', text: 'keep\n', overwrite: true });
    const [edit] = (await read(write, result('r', 'keep\n'))).rows;
    expect(edit).toMatchObject({ tool: 'modify', linesAdded: 0, linesRemoved: 1 });
  });

  test('leaves several edits of one file as they are', async () => {
    const archive = await read(replace('a', 'x', 'y'), replace('b', 'y', 'z'), result('r', 'keep\nz\n'));
    expect(archive.select('diffFit').flat()).toEqual(['loose', 'loose', null]);
  });

  test.each([
    ['failed', 'FAILED'],
    ['refused', 'REJECTED'],
  ])('counts when the call is %s', async (stored, status) => {
    const archive = await read(replace('a', 'x', 'y', { status }), result('r', 'keep\ny\n'));
    expect(archive.select('status').flat()).toEqual([stored, null, 'completed']);
  });

  test('is taken out of the archive once the call that it restates is understood', async () => {
    const [store, archive] = [new ScratchStore(junie), new MemoryArchive()];
    store.write(log(replace('a', 'x', 'y', { toolName: 'idea/other' }), result('r', 'keep\ny\n')));
    await archive.run({ ...junie, readerVersion: 1 }, [store.root]);
    const before = archive.rows;
    expect(before.map(({ kind }) => kind)).toEqual(['tool', 'result', 'edit']);
    const after = await store.load(log(replace('a', 'x', 'y'), result('r', 'keep\ny\n')), archive);
    expect(after.select('kind', 'key')).toEqual([
      ['edit', before[0]?.key],
      ['result', before[1]?.key],
    ]);
  });
});
