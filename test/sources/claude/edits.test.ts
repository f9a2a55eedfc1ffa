import { applyPatch, structuredPatch } from 'diff';
import { expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { claude } from '../../../sources/claude/source.js';
import { loadStates } from '../../support/scratch-store.js';

const file_path = '/src/shop/a.go';
const store = (...lines: c.Line[]) => ({ [`${c.PROJECT}/one.jsonl`]: c.log('one', lines) });
const edits = async (name: string, input: c.Line, details?: unknown, told = 'ok') => {
  const archive = await loadStates(
    claude,
    store(c.call('a', name, { file_path, ...input }), c.result('a', told, details)),
  );
  return archive.rows.filter(({ kind }) => kind !== 'usage');
};

/** Hunks as the program logs them, with two spaces for each tab at the start of a line. */
function displayed(before: string, after: string) {
  const spaced = (text: string) => text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  return structuredPatch('a', 'a', spaced(before), spaced(after), '', '', { context: 3 }).hunks;
}

test.each([
  ['spaces', 'f {\n  a\n  b\n}\n', '  a', '  c\n  d', 'f {\n  c\n  d\n  b\n}\n'],
  ['no final line feed', 'f {\n  a\n}', 'a', 'b', 'f {\n  b\n}'],
  ['tabs', 'f {\n\ta\n\t\tb\n}\n', '\ta', '\t$&', 'f {\n\t$&\n\t\tb\n}\n'],
  ['tabs in the context only', 'f {\n\ta\n}\n', 'f', 'g', 'g {\n\ta\n}\n'],
  ['tabs in the new lines only', 'f {\n}\n', 'f {', 'f {\n\ta', 'f {\n\ta\n}\n'],
  ['a deleted line', 'f {\n\ta\n\tb\n}\n', '\ta', '', 'f {\n\tb\n}\n'],
])('an edit applies to its file: %s', async (_, originalFile, old_string, new_string, after) => {
  const [edit] = await edits(
    'Edit',
    { old_string, new_string },
    { originalFile, structuredPatch: displayed(originalFile, after) },
  );
  expect(edit).toMatchObject({ kind: 'edit', tool: 'modify', path: 'a.go', diffFit: 'exact' });
  expect(applyPatch(originalFile, edit?.diff ?? '')).toBe(after);
});

test('an edit that may not apply is marked loose', async () => {
  const input = { old_string: '\ta', new_string: '\tb\n\tc' };
  const expected = [{ diffFit: 'loose', linesAdded: 2, linesRemoved: 1 }];
  expect(await edits('Edit', input, { structuredPatch: displayed('\ta\n', '\tb\n\tc\n') })).toMatchObject(expected);
  expect(await edits('Edit', input)).toMatchObject(expected);
  expect(await edits('MultiEdit', { edits: [input] })).toMatchObject(expected);
  expect(
    await edits('NotebookEdit', { file_path: undefined, notebook_path: '/src/shop/a.ipynb', new_source: 'x' }),
  ).toMatchObject([{ path: 'a.ipynb', diffFit: 'loose', linesAdded: 1 }]);
});

test('a write makes a file or replaces one', async () => {
  const content = 'a\nb\n';
  const made = [{ tool: 'create', diffFit: 'exact', linesAdded: 2, linesRemoved: 0 }];
  expect(await edits('Write', { content }, { type: 'create', structuredPatch: [] })).toMatchObject(made);
  expect(await edits('Write', { content }, undefined, 'File created successfully')).toMatchObject(made);
  expect(await edits('Edit', { old_string: '', new_string: content })).toMatchObject(made);
  expect(await edits('Write', { content }, { type: 'update', originalFile: 'a\nc\n' })).toMatchObject([
    { tool: 'modify', diffFit: 'exact', linesAdded: 1, linesRemoved: 1 },
  ]);
  expect(await edits('Write', { content })).toMatchObject([{ tool: 'modify', diffFit: 'loose' }]);
});

test('an edit is none until it has succeeded, and keeps its id', async () => {
  const call = c.call('a', 'Edit', { file_path, old_string: 'a', new_string: 'b' });
  const [open] = (await loadStates(claude, store(call))).rows;
  expect(open).toMatchObject({ kind: 'tool', status: 'running' });
  const after = async (result: c.Line) => (await loadStates(claude, store(call), store(call, result))).rows[0];
  expect(await after(c.result('a', 'ok'))).toMatchObject({ key: open?.key, kind: 'edit', status: 'completed' });
  expect(await after(c.error('a', 'not found'))).toMatchObject({
    key: open?.key,
    kind: 'tool',
    status: 'failed',
    diff: null,
  });
});
