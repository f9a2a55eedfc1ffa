import { expect, test } from 'vitest';
import { withoutBase64 } from '../../../sources/io/base64.js';
import { lineText, splitLines } from '../../../sources/io/lines.js';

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
