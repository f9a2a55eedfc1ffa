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

test('what both sides share far from a change only moves the line numbers', () => {
  const shared = (name: string, count: number) => Array.from({ length: count }, (_, n) => `${name} é ${n}\n`).join('');
  const count = fc.integer({ min: 3, max: 1500 });
  fc.assert(
    fc.property(part, part, count, count, (old, fresh, above, below) => {
      const [head, tail] = [shared('head', above), shared('tail', below)];
      const [nearHead, nearTail] = [head.split(/(?<=\n)/).slice(-3), tail.split(/(?<=\n)/).slice(0, 3)];
      const near = (text: string) => [...nearHead, text, ...nearTail].join('');
      const moved = unifiedDiff(near(old), near(fresh)).diff.replace(
        /^@@ -(\d+),(\d+) \+(\d+),/gm,
        (_, from, lines, to) => `@@ -${Number(from) + above - 3},${lines} +${Number(to) + above - 3},`,
      );
      const { diff } = unifiedDiff(head + old + tail, head + fresh + tail);
      expect([diff, applyPatch(head + old + tail, diff)]).toEqual([moved, head + fresh + tail]);
    }),
  );
});
