import { expect, test } from 'vitest';
import { hunksOf, patchEdits } from '../../../sources/calls/patch.js';

test('an envelope gives an edit for each file', () => {
  const patch = [
    '*** Begin Patch',
    '*** Add File: new.txt',
    '+one',
    '+',
    '*** Update File: old.txt',
    '*** Move to: moved.txt',
    ' kept',
    '',
    '-gone',
    '+come',
    '*** End of File',
    '*** Delete File: dead.txt',
    '*** End Patch',
  ].join('\r\n');
  expect(patchEdits(patch)).toMatchObject([
    { tool: 'create', path: 'new.txt', change: { before: '', after: 'one\n\n' } },
    { tool: 'rename', path: 'moved.txt', summary: 'renamed from old.txt', diff: '@@\n kept\n \n-gone\n+come\n' },
    { tool: 'delete', path: 'dead.txt' },
  ]);
});

test('text that is no patch gives no edit', () => {
  expect(patchEdits('please change the file')).toEqual([]);
});

test("a diff's file names are left out", () => {
  expect(hunksOf('--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b')).toBe('@@ -1 +1 @@\n-a\n+b\n');
  expect(hunksOf('Binary files differ\n')).toBe('');
});
