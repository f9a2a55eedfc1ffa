import { expect, test } from 'vitest';
import * as claude from '../../../fixtures/claude-log.js';
import { withoutBase64 } from '../../../sources/io/base64.js';
import { lineText, splitLines } from '../../../sources/io/lines.js';
import { requireSource } from '../../../sources/registry.js';
import { loadStates } from '../../support/scratch-store.js';

const KIB = 1024;

function linesOf(text: string, limit: number) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / 9973) }, (_, n) =>
    bytes.subarray(n * 9973, (n + 1) * 9973),
  );
  return [...splitLines(chunks, limit, withoutBase64)]
    .flat()
    .map((line) => (line.tooLong ? 'too long' : JSON.parse(lineText(line))));
}

test('images do not count towards the limit of a line, so the words beside them are kept', () => {
  const image = 'iVBO+/'.repeat(200 * KIB);
  const [line, next] = linesOf(
    `${JSON.stringify({ source: { data: image }, text: 'why?', base64: image })}\n{}`,
    200 * KIB,
  );
  expect([line.text, next]).toEqual(['why?', {}]);
  expect(JSON.stringify(line).length).toBeLessThan(80 * KIB);
});

test('text stays, and counts', () => {
  const record = { data: 'two words '.repeat(8 * KIB), quoted: `"data":"${'A'.repeat(80 * KIB)}"` };
  expect(linesOf(JSON.stringify(record), 200 * KIB)).toEqual([record]);
  expect(linesOf(JSON.stringify(record), 100 * KIB)).toEqual(['too long']);
});

test.each([100, 900])('only the image goes from a text that inlines one of %i KiB', (size) => {
  const css = (image: string): string => `a{b:url(data:image/png;base64,${image})}c{d:"e f"}\n`.repeat(2);
  const [{ text }] = linesOf(JSON.stringify({ text: css(`${'iV+/'.repeat((size * KIB) / 4)}A=`) }), 400 * KIB);
  // The end of an image that was cut while it was being read can stay behind its mark.
  expect(text.replace(/(?<=\[left out\])[\w+/=]*/g, '')).toBe(css('[left out]'));
});

test('a value that only starts like base64 stays', () => {
  const record = { data: `${'A'.repeat(80 * KIB)}.b{c:d}` };
  expect(linesOf(JSON.stringify(record), 200 * KIB)).toEqual([record]);
});

test('an edit that lost an image says that it was cut', async () => {
  const written = (id: string, size: number) => [
    claude.call(id, 'Write', { file_path: id, content: `url(data:image/png;base64,${'A'.repeat(size)});top:0` }),
    claude.result(id, 'File created successfully'),
  ];
  const log = claude.log('one', [...written('large', 80 * KIB), ...written('small', 8)]);
  const { rows } = await loadStates(requireSource('claude'), { [`${claude.PROJECT}/one.jsonl`]: log });
  expect(rows.filter(({ kind }) => kind === 'edit')).toMatchObject([
    { truncated: true, diff: expect.stringContaining('base64,[left out]);top:0') },
    { truncated: false, diff: expect.stringContaining('base64,AAAAAAAA);top:0') },
  ]);
});
