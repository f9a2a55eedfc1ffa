import fc from 'fast-check';
import { getNodeValue, type Node, visit } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { member, settingsOf, without, withValue } from '../../../../recall/install/text/json.js';

const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '\n\n  ', ' // a, }\n', '/* b, */', ' \n// c \n  ');
const value = fc.constantFrom('1', '"x,}"', '[]', '[1,2]', '{"in":{}}');

/** An object with keys k0, k1, … and any space or comment between its members. */
const document = fc
  .tuple(fc.array(fc.tuple(gap, value, gap), { maxLength: 4 }), fc.boolean(), gap)
  .map(([members, trailingComma, last]) => {
    const body = members.map(([before, source, after], index) => `${before}"k${index}": ${source}${after}`).join(',');
    return `{${body}${trailingComma && body ? ',' : ''}${last}}`;
  });

const parsed = (text: string): Record<string, unknown> => ({ ...getNodeValue(settingsOf(text) as Node) });
function comments(text: string): string[] {
  const found: string[] = [];
  visit(text, { onComment: (offset, length) => void found.push(text.slice(offset, offset + length)) });
  return found;
}
function isStrict(text: string): boolean {
  try {
    return Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

test('adding a key keeps the other values and every comment, and plain JSON stays plain', () => {
  fc.assert(
    fc.property(document, (text) => {
      const after = withValue(text, ['new', 'inner'], ['a']);
      expect(parsed(after)).toEqual({ ...parsed(text), new: { inner: ['a'] } });
      expect([comments(after), isStrict(after)]).toEqual([comments(text), isStrict(text)]);
    }),
    { numRuns: 300 },
  );
});

test('removing any key keeps the other values and every comment, and plain JSON stays plain', () => {
  fc.assert(
    fc.property(document, (text) => {
      for (const key of Object.keys(parsed(text))) {
        const after = without(text, member(settingsOf(text), key) as Node);
        expect(parsed(after)).toEqual({ ...parsed(text), [key]: undefined });
        expect(comments(after)).toEqual(comments(text));
        if (isStrict(text)) expect(isStrict(after)).toBe(true);
      }
    }),
    { numRuns: 300 },
  );
});
