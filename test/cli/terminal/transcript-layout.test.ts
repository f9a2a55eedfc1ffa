import { Readable } from 'node:stream';
import { text as wholeText } from 'node:stream/consumers';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import stringWidth from 'string-width';
import { beforeEach, describe, expect, test } from 'vitest';
import { blockLines } from '../../../cli/terminal/block.js';
import { SQL_FORMATS } from '../../../cli/terminal/sql/formats.js';
import { commandLines } from '../../../cli/terminal/transcript/text.js';
import { fenced, plain, quoted } from '../../../display/markdown.js';

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((some) => some.join(''));

describe('in a terminal', () => {
  beforeEach(() => {
    const { isTTY, columns } = process.stdout;
    Object.assign(process.stdout, { isTTY: true, columns: 40 });
    return () => void Object.assign(process.stdout, { isTTY, columns });
  });

  test('text fits, and wrapping loses none of it', () => {
    fc.assert(
      fc.property(textOf('word', ' ', '\n', '\t', '日本語', '👍', 'x'.repeat(50)), fc.boolean(), (text, cut) => {
        const lines = blockLines(text, { indent: '    ', cut });
        expect(lines.filter((line) => stringWidth(line) > 40)).toEqual([]);
        if (!cut) expect(lines.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      }),
    );
  });

  test('a result with too many columns for a table gets a line for each cell', async () => {
    const columns = ['a', 'b', 'c', 'd', '名前'].map((name) => ({ name, type: 'other' as const }));
    const row = [...Array(4).fill('eight ch'), '語'.repeat(30)];
    const printed = await wholeText(SQL_FORMATS.table({ columns, batches: Readable.from([[row], [row]]) }));
    const cells = [...'abcd'].map((name) => `${name}     eight ch`).concat(`名前  ${'語'.repeat(16)}…`);
    const rule = '─'.repeat(35);
    expect(printed.split('\n')).toEqual([`── 1 ${rule}`, ...cells, `── 2 ${rule}`, ...cells, '2 rows', '']);
  });

  test('long output keeps its ends', () => {
    const text = Array.from({ length: 100 }, (_, n) => n).join('\n');
    expect(blockLines(text, { indent: '', keep: [1, 2] })).toEqual(['0', '… 97 more lines', '98', '99']);
  });

  test('the ending of a script is not taken for its last line', () => {
    expect(
      commandLines('cat <<E\r\nE', { exit_code: null, status: 'running', outcome: 'unknown' }, { indent: '' }),
    ).toEqual(['$ cat <<E', '  E', '  → still running, no exit code']);
  });
});

describe('in Markdown', () => {
  const markdown = new MarkdownIt({ html: true });
  const hostile = textOf(
    ...[
      '`',
      '```',
      '````',
      '~~~',
      '\n',
      '\n\n',
      '\r',
      ' ',
      '    ',
      '\t',
      '\\',
      '- ',
      '> ',
      '|',
      '\n-|-\n',
      'a',
      '*',
      '(',
    ],
    ...['<img src=x>', '<!--', '![a](http://x)', '[a]: b', '[a](', ')'],
  );

  test.each([fenced, quoted, (text: string) => [`# ${plain(text)}`]])(
    'stored text stays inside its block (%#)',
    (render) => {
      fc.assert(
        fc.property(hostile, (text) => {
          const html = markdown.render([...render(text), '', 'after'].join('\n'));
          expect(html).toMatch(/<\/(?:pre|blockquote|h1)>\n<p>after<\/p>\n$/);
          expect(html).not.toMatch(/<img|<a |<!--/);
        }),
        { numRuns: 1000 },
      );
    },
  );

  test('an answer keeps its formatting', () => {
    const html = markdown.render(quoted('Use **`List<T>`**:\n\n- one\n  ```kt\n  a < b\n  ```').join('\n'));
    expect(html).toContain('<strong><code>List&lt;T&gt;</code></strong>');
    expect(html).toContain('<code class="language-kt">a &lt; b\n</code>');
  });
});
