import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows, formatHunks, parseHunks, sideOf } from '../../../pipeline/text/hunks.js';

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((some) => some.join(''));

test('the rows of any text hold all of it', () => {
  const pieces = ['\n', '\r', '@@', '@@ -1,2 +3 @@', ' ', '-', '+', '\\', '\\ No newline at end of file', 'a'];
  fc.assert(
    fc.property(textOf(...pieces), (diff) => {
      const rows = diffRows(diff).map(({ mark, text }) => mark + text);
      expect(rows.join('\n')).toBe(diff);
    }),
    { numRuns: 500 },
  );
});

test("another program's diff is read as the two files have it, and written back unchanged", () => {
  const file = textOf('a\n', 'b\n', 'c\n', '\n', '-- d\n', '@@ e\n', '\\ f\n', 'g');
  fc.assert(
    fc.property(file, file, fc.nat(3), (before, after, context) => {
      const [diff = ''] = /^@@.*/ms.exec(createPatch('f', before, after, '', '', { context })) ?? [];
      const hunks = parseHunks(diff) ?? expect.unreachable(diff);
      expect(formatHunks(hunks)).toBe(diff);

      const lines = before.split(/(?<=\n)/);
      for (const hunk of hunks.toReversed()) {
        const found = sideOf(hunk.lines, '-');
        expect(lines.splice(hunk.at ?? -1, found.length, ...sideOf(hunk.lines, '+'))).toEqual(found);
      }
      expect(lines.join('')).toBe(after);

      for (const { type, text, number } of diffRows(diff.slice(0, -1))) {
        if (type === 'header' || type === 'note' || diff === '') continue;
        expect((type === 'remove' ? before : after).split('\n')[(number ?? 0) - 1]).toBe(text);
      }
    }),
    { numRuns: 500 },
  );
});

test('a header needs no numbers, and an empty line no mark', () => {
  const lines = [
    { mark: ' ', text: '\r\n' },
    { mark: '+', text: 'b\r\n' },
  ];
  expect(parseHunks('@@ class A\n\n+b\n', '\r\n')).toEqual([{ at: null, lines }]);
});

test.each([
  ['no header', '-a\n'],
  ['a wrong count', '@@ -1,2 +1,1 @@\n-a\n+b\n'],
  ['a line with no mark', '@@\n-a\nb\n'],
  ['a place before the file', '@@ -0,1 +0,1 @@\n-a\n+b\n'],
  ['a place beyond any file', '@@ -999999999999 +1 @@\n-a\n+b\n'],
])('a diff with %s has no hunks to apply', (_, diff) => {
  expect(parseHunks(diff)).toBeNull();
});
