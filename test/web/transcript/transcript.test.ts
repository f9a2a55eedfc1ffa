import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { ENTRY_KINDS } from '../../../pipeline/kinds.js';
import { htmlEntry } from '../../../web/transcript/document.js';
import { wordsOf } from '../../../web/transcript/findable.js';
import { MARKUP } from '../../support/hostile-history.js';

const FIELDS = ['text', 'output', 'summary', 'status', 'tool', 'path', 'diff', 'subagent'];

const empty = Object.fromEntries([...FIELDS, 'exit_code', 'occurred_at'].map((name) => [name, null]));

function drawn(fields) {
  return parseHTML(`<html><body>${htmlEntry({ ...empty, seq: 0, ...fields }, undefined)}</body></html>`).document.body;
}

test.each(ENTRY_KINDS)('markup in any field of a %s stays text', (kind) => {
  for (const markup of MARKUP) {
    const body = drawn({ kind, ...Object.fromEntries(FIELDS.map((name) => [name, markup])) });
    expect(body.querySelectorAll('img, script, iframe, b, [onerror], [onmouseover]')).toHaveLength(0);
    expect(body.textContent).toContain(markup);
  }
});

test('Markdown links only to the web, and fetches nothing', () => {
  const text =
    '[a](https://example.com/a) [b](javascript:alert(1)) [c](/api/update) ![d](https://example.com/d.png) main.py';
  const body = drawn({ kind: 'answer', text }).querySelector('.message');
  expect([...body.querySelectorAll('[href], [src]')].map((link) => link.getAttribute('href'))).toEqual([
    'https://example.com/a',
  ]);
  expect(body.textContent).toBe('a [b](javascript:alert(1)) c ![d](https://example.com/d.png) main.py');
});

test('an answer is Markdown with coloured code', () => {
  const body = drawn({ kind: 'answer', text: '3. **one**\n\n|a|\n|-|\n|b|\n\n```kt\nval x = "<b>"\n```' });
  const texts = ['ol[start="3"] strong', 'td', '.hljs-keyword', 'pre'].map(
    (selector) => body.querySelector(selector).textContent,
  );
  expect(texts).toEqual(['one', 'b', 'val', 'val x = "<b>"']);
});

test('a step that was refused is shown as such, and not as failed or done', () => {
  const command = drawn({
    kind: 'command',
    text: 'make',
    output: 'Declined',
    status: 'refused',
    exit_code: 1,
    outcome: 'unknown',
  });
  expect(command.querySelector('.badge').outerHTML).toBe('<span class="badge">refused</span>');
  expect(command.querySelector('details').hasAttribute('open')).toBe(false);

  const edit = (status) => drawn({ kind: 'edit', path: 'a.c', lines_added: 2, status }).textContent;
  expect(edit('completed')).toContain('+2');
  expect(edit('refused')).toMatch(/a\.c.*refused$/);
});

test('what a person pasted is not taken for Markdown', () => {
  const text = '# not a title\n    def __init__(*args):';
  expect(drawn({ kind: 'prompt', text }).querySelector('.prose').textContent).toBe(text);
});

test('output of any shape is drawn whole', () => {
  const line = fc.tuple(fc.constantFrom('a', '🧪', '\n'), fc.nat(9000)).map(([piece, times]) => piece.repeat(times));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
      const output = `${lines.join('\n')}end`;
      const pieces = [...drawn({ kind: 'command', output }).querySelectorAll('pre')].map((piece) => piece.textContent);
      expect(pieces.join('')).toBe(output);
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
    }),
    { numRuns: 25 },
  );
});

test("a diff's lines have their numbers in the file", () => {
  const diff = '@@ -10,3 +20,3 @@\n a\n-b\n+c\n\\ No newline\n d\n@@\n--e\n';
  const lines = [...drawn({ kind: 'edit', diff }).querySelectorAll('.diff-line')];
  expect(
    lines.map((line) => `${[...line.classList][1]} ${line.getAttribute('data-number')} ${line.textContent}`),
  ).toEqual([
    'hunk null @@ -10,3 +20,3 @@',
    'same 20 a',
    'remove 11 b',
    'add 21 c',
    'hunk null \\ No newline',
    'same 22 d',
    'hunk null @@',
    'remove null -e',
  ]);
});

test('a diff that has no known place in its file has no numbers', () => {
  const body = drawn({ kind: 'edit', diff: '@@ -1,1 +1,1 @@\n-a\n+b\n', diff_is_placed: false });
  expect([...body.querySelectorAll('.diff-line')].map((line) => line.textContent)).toEqual(['@@', 'a', 'b']);
  expect(body.querySelector('[data-number]')).toBeNull();
});

test('Find counts in the very words that are drawn, in their order', () => {
  const pieces = [
    'word',
    ' ',
    '\n',
    '\n\n',
    '**',
    '`',
    '```',
    '- ',
    '> ',
    '# ',
    '[a](b)',
    '![c](d)',
    '|e|\n|-|\n',
    '@@ -1 +1 @@',
    '+',
    '\u001b',
    '&amp;',
    '\r\n',
  ];
  const text = fc.option(fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => parts.join('')));
  const fields = {
    kind: fc.constantFrom(...ENTRY_KINDS),
    diff_is_placed: fc.boolean(),
    text,
    output: text,
    summary: text,
    tool: text,
    path: text,
  };
  const squeezed = (texts) => texts.map((words) => words.replace(/\s/g, '')).filter(Boolean);
  fc.assert(
    fc.property(fc.record(fields), text, (made, diff) => {
      const entry = { ...empty, ...made, diff: made.kind === 'edit' ? diff : null };
      const outermost = [...drawn(entry).querySelectorAll('[data-words]')].filter(
        (words) => !words.parentElement.closest('[data-words]'),
      );
      expect(squeezed(wordsOf(entry))).toEqual(squeezed(outermost.map(({ textContent }) => textContent)));
    }),
    { numRuns: 300 },
  );
});
