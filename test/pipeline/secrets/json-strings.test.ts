import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { FORMS } from './forms.js';
import { LOOK_ALIKES } from './look-alikes.js';

const { redact } = createRedactor();

/** Go escapes `<`, `>` and `&`, .NET quotes too, and PHP every slash. */
const asUnicode = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
const WRAPPERS: ((text: string) => string)[] = [
  (text) => JSON.stringify(text),
  (text) => JSON.stringify({ path: 'a.txt', content: text, mode: 1 }),
  (text) => JSON.stringify({ args: ['-c', text] }, null, 2),
  (text) => `{"text": "${text.replace(/["'<>&+\\\n\r\t]/g, asUnicode)}"}`,
  (text) => JSON.stringify([text]).replaceAll('/', '\\/'),
];
const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 4 });
const CASES = [...FORMS, ...LOOK_ALIKES.map((text) => ({ text, redacted: text }))];

it('redacts inside JSON, at any depth, exactly what it redacts in plain text', () => {
  fc.assert(
    fc.property(wrappers, (layers) => {
      const wrap = (text: string) => layers.reduce((inner, layer) => layer(inner), text);
      const wrong = CASES.filter(({ text, redacted }) => redact(wrap(text)) !== wrap(redacted));
      expect(wrong.map(({ text }) => redact(wrap(text)))).toEqual([]);
    }),
    { numRuns: 15, seed: 1 },
  );
});

it('leaves JSON valid, whatever its strings hold', () => {
  const piece = fc.constantFrom(
    ...CASES.flatMap(({ text, redacted }) => [text, ...redacted.split(/\[redacted:.*?\]/)]),
  );
  const string = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(string), string, string, (list, a, b) => {
      expect(() => JSON.parse(redact(JSON.stringify({ a, list, b })))).not.toThrow();
    }),
    { numRuns: 500, seed: 1 },
  );
});

it.each([
  String.raw`{"content":"os.getenv(\"DB_PASSWORD\", \"§\")\nprint(`,
  String.raw`…ent = os.getenv(\"DB_PASSWORD\", \"§\")"}`,
  String.raw`Result: "os.getenv(\"DB_PASSWORD\", \"§\")" (cached)`,
])('reads a string that is cut short or stands in other text: %s', (context) => {
  expect(redact(context.replace('§', 'swordfish'))).toBe(context.replace('§', '[redacted:password]'));
});

it('applies extra patterns to the unescaped text', () => {
  const custom = createRedactor(['^SEAT\\n\\w+']);
  expect(custom.redact(JSON.stringify({ a: 'b\nSEAT\nc\nd' }))).toBe(JSON.stringify({ a: 'b\n[redacted:custom]\nd' }));
});

it.each([
  '{"password":"§","a":"b"}',
  'A=1\nDB_PASSWORD=§\nB=2',
  'db:\n  password: §\n  port: 1',
  '{"key":"API_TOKEN","value":"§"}',
  'curl -H "Authorization: Bearer §" -u "a:§"',
])('catches %j inside JSON strings', (context) => {
  for (const text of [JSON.stringify(context), JSON.stringify(JSON.stringify(context))]) {
    expect(redact(text.replaceAll('§', 'swordfish')).replace(/\[redacted:[\w-]+\]/g, '§')).toBe(text);
  }
});
