import { applyPatch, diffLines } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from '../../../pipeline/text/unified-diff.js';

const lines = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', 'ab\n', '\n', '-- d\n'), { maxLength: 30, size: 'max' });
const part = lines.map((all) => all.join(''));
const sides = fc
  .tuple(part, part, part, part, fc.constantFrom('', 'a', 'z'), fc.constantFrom('', 'a', 'z'))
  .map(
    ([head, old, fresh, tail, oldEnd, newEnd]) => [head + old + tail + oldEnd, head + fresh + tail + newEnd] as const,
  );

test('the diff turns one side into the other, and is minimal', () => {
  fc.assert(
    fc.property(sides, ([before, after]) => {
      const { diff, linesAdded, linesRemoved } = unifiedDiff(before, after);
      expect(applyPatch(before, diff)).toBe(after);
      const count = (side: 'added' | 'removed'): number =>
        diffLines(before, after).reduce((sum, change) => sum + (change[side] ? change.count : 0), 0);
      expect([linesAdded, linesRemoved]).toEqual([count('added'), count('removed')]);
    }),
    { numRuns: 500 },
  );
});

test('a hunk has three lines of context, and line endings are no change', () => {
  const before = [...'123456789'].map((line) => `${line}\r\n`).join('');
  const after = before.replaceAll('\r', '').replace('5', 'five');
  expect(unifiedDiff(before, after).diff).toBe('@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n');
});
