import { describe, expect, test } from 'vitest';
import { contentText, inputText } from '../../../sources/decoders/content-text.js';
import { insideTag, pathOfUrl, promptItems, withoutLeadingTags } from '../../../sources/decoders/prompt-text.js';
import { inTimeOrder } from '../../../sources/decoders/time-order.js';
import { cacheInclusiveUsageItem } from '../../../sources/decoders/usage.js';

describe('prompts', () => {
  test('lose injected sections at the front only', () => {
    const text = '<note>a</note>\n<file path="x">b</file> why is <note>this</note> here?';
    expect(withoutLeadingTags(text, ['note', 'file'])).toBe('why is <note>this</note> here?');
    expect(withoutLeadingTags('<note> never closed', ['note'])).toBe('<note> never closed');
    expect(insideTag('<in>a </in> & b</in>', 'in')).toBe('a </in> & b');
  });

  test("give up the IDE's attachments, whether in parts of their own or joined", () => {
    const parts = [
      'explain [@a b.xml](file:///src/a%20b.xml)',
      '\n<context ref="file:///src/a%20b.xml">\n<context>x</context>\ny\n</context>',
      '\n<context ref="file:///C:/src/c.ts#L1:2">\nz\n</context>',
    ];
    const expected = [
      { kind: 'prompt', text: parts[0] },
      { kind: 'attachment', text: '<context>x</context>\ny', path: '/src/a b.xml', summary: 'a b.xml' },
      { kind: 'attachment', text: 'z', path: 'C:/src/c.ts', summary: 'c.ts' },
    ];
    expect(promptItems(parts)).toEqual(expected);
    expect(promptItems([parts.join('')])).toEqual(expected);
    expect(pathOfUrl('file:///100%.txt')).toBe('/100%.txt');
  });
});

test("a tool's input and result read as text", () => {
  expect(inputText({ pattern: 'a\\b "c"', paths: ['x'] })).toBe('pattern: a\\b "c"\npaths: ["x"]');
  expect([inputText({}), inputText(undefined), inputText('raw')]).toEqual([null, null, 'raw']);
  expect(contentText([{ text: 'a' }, { type: 'image', data: 'AAAA' }, { text: 'b' }])).toBe('a\nb');
});

test('cached tokens are taken out of the input', () => {
  const { usage } = cacheInclusiveUsageItem({
    inputTokens: 100,
    cacheReadTokens: 70,
    cacheWriteTokens: 20,
    costUsd: 0,
  });
  expect(usage).toMatchObject({ inputTokens: 10, cacheReadTokens: 70, costUsd: null });
});

test('logs are woven by time, each in its own order', () => {
  const log = (name: string, times: (number | null)[]) =>
    times.map((time, ordinal) => ({ step: `${name}${ordinal}`, items: [], ordinal, time }));
  const woven = inTimeOrder([log('a', [1, 5, 2, 9]), log('b', [1, null, 7])]);
  expect(woven.map(({ step }) => step)).toEqual(['a0', 'b0', 'b1', 'a1', 'a2', 'b2', 'a3']);
});
