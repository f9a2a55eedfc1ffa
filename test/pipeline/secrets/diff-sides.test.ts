import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { FORMS } from './forms.js';
import { LOOK_ALIKES } from './look-alikes.js';
import { pem, prefixLines } from './made-up.js';

const { redact, redactDiff } = createRedactor();
const hunk = (...lines: string[]) => `@@ -1,9 +1,9 @@\n${lines.join('\n')}\n`;
const marksOf = (diff: string) => diff.split('\n').map((line) => line[0]);
/** One side of a diff, with the markers of a secret's lines joined. */
const sideOf = (diff: string, otherMark: string) =>
  diff
    .split('\n')
    .slice(1, -1)
    .flatMap((line) => (line.startsWith(otherMark) ? [] : line.slice(1)))
    .join('\n')
    .replace(/(\[redacted:[\w-]+\])(?:\s+\1)+/g, '$1');

it('redacts each side as the file would be, whichever lines changed', () => {
  const changes = fc.array(fc.boolean(), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(fc.constantFrom('+-', '-+'), changes, ([own = '', other = ''], changed) => {
      for (const { text, redacted } of FORMS) {
        const lines = text.split('\n').map((line, n) => (changed[n] ? `${other}?\n${own}${line}` : ` ${line}`));
        const diff = hunk(...lines);
        const result = redactDiff(diff);
        expect(sideOf(result, other)).toBe(redacted);
        expect(marksOf(result)).toEqual(marksOf(diff));
        expect(redactDiff(result)).toBe(result);
      }
    }),
    { numRuns: 10, seed: 1 },
  );
});

it('keeps look-alikes', () => {
  for (const diff of LOOK_ALIKES.map((text) => hunk(prefixLines('+', text)))) expect(redactDiff(diff)).toBe(diff);
});

it.each([
  ['ends', pem().slice(0, 2)],
  ['starts', pem().slice(2)],
  ['starts at the last line', pem().slice(3)],
])('redacts a hunk that %s inside a private key', (_, lines) => {
  expect(redactDiff(hunk(...lines.map((line) => `-${line}`)))).toBe(
    hunk(...lines.map(() => '-[redacted:private-key]')),
  );
});

it('redacts the line of a key that git quotes after a header', () => {
  const [, quoted, ...rest] = pem();
  expect(redactDiff(`@@ -3,3 +3,3 @@ ${quoted}\n${prefixLines(' ', rest.join('\n'))}`)).toBe(
    `@@ -3,3 +3,3 @@${' [redacted:private-key]\n'.repeat(4).trimEnd()}`,
  );
});

it('finds the old and the new value in the output of git diff', () => {
  const output = (old: string, next: string) =>
    `--- a/app.yml\n+++ b/app.yml\n${hunk(' - name: DB_PASSWORD', `-  value: ${old}`, `+  value: ${next}`)}`;
  expect(redact(output('swordfish', 'marlin'))).toBe(output('[redacted:password]', '[redacted:password]'));
});
