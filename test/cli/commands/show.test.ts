import MarkdownIt from 'markdown-it';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { codeBlocksOf } from '../../../display/code-blocks.js';
import { type Archive, openArchive } from '../../../library/index.js';
import { edited, ran, said, useHistory } from '../../support/history.js';

const CODE = 'if (a) {\r\n\tb("\u001b[1m")  \r\n}\r\n';
const HOSTILE = '`[<😀*_\n```\n'.repeat(900);
const SCOUT = { agent: { kind: 'SubAgent', id: 'scout', name: 'scout' } };
const many = (count, beats) => Array.from({ length: count }, (_, n) => beats(n)).flat();

const { world } = useHistory({
  planned: ['plan it', edited('/home/ann/.claude/plans/quiet-fox.md'), edited('cart.ts')],
  work: [
    'checkout hangs',
    ran('make lint'),
    ran('make test', 1, 'compiling\nError: pool is empty\ndone'),
    ran('make e2e', 1, 'starting\nError: the browser timed out\nbye'),
    ran('cat missing', 1),
    edited('db/Pool.kt'),
    edited('broken', { status: 'FAILED' }),
    said(`Use this:\r\n\r\n\`\`\`kotlin\r\n${CODE}\`\`\`\r\n`),
    'try again',
    ran('cd /src/shop && make test'),
    ran('make e2e | tail'),
    said('The leak is still there.\n\n```sh\nmake leak'),
  ],
  huge: many(45, (n) => [
    `${n} ${HOSTILE}`,
    ran(`make lint-v${n} X='${HOSTILE}'`),
    ran(`make test-v${n} X='${HOSTILE}'`, 1, `Error: ${'`word '.repeat(900)}`),
    edited(`${n}${'`_'.repeat(200)}`),
    said(HOSTILE),
  ]),
  chosen: [
    'speed up the cart',
    said('Two ways:\n1. Cache the *totals*\n2. Add an index\nWhich one?'),
    '1',
    said('Done. Shall I commit?'),
    'rename the cache first',
    said('Renamed. Commit now?'),
    'yes',
  ],
  shipped: [
    'ship it',
    ran('git commit -m "Fix *pool*"', 0, '[main 1111111] Fix *pool*'),
    ran('git commit --amend --no-edit', 0, '[main 2222222] Fix *pool*'),
    ran('git push'),
  ],
  team: ['go', ran('ls', 0, 'a', SCOUT), ran('pwd', 0, '', SCOUT), ran('make')],
  bulky: ['go', ...many(12, (n) => ran(`step ${n}`, 0, 'long line\n'.repeat(90_000)))],
});

let archive: Archive;
beforeAll(async () => {
  archive = await openArchive(world.db);
});
afterAll(() => archive.close());

test('the outline counts the work after each prompt', async () => {
  expect((await archive.outline('work')).prompts).toMatchObject([
    { seq: 0, text: 'checkout hangs', commands: 4, failures: 4, edits: 1 },
    { seq: 8, text: 'try again', commands: 2, failures: 0, edits: 0 },
  ]);
  expect((await world.call(['show', 'work', '--outline', '--from', '1'])).stdout).toMatch(
    /prompt\n(?:[─ ]*\n)? *#8 +2 +0 +0 +try again\n$/,
  );
});

describe('a brief', () => {
  test("leaves out an agent's own plan", async () => {
    expect((await archive.brief('planned')).markdown.match(/^- `.*`/gm)).toEqual(['- `cart.ts`']);
  });

  test('says where each command last stood', async () => {
    const { markdown } = await archive.brief('work');
    expect(markdown.slice(markdown.indexOf('## Asked')).split('\n').filter(Boolean)).toEqual([
      '## Asked',
      '> checkout hangs',
      'Then:',
      '- try again (#8), in reply to: Use this:',
      '## Files changed',
      '- `db/Pool.kt` +1 -1',
      '## Passed',
      '- `cd /src/shop && make test` (#9)',
      '- `make lint` (#1, before the last edit)',
      '## Still failing',
      '- `make e2e` → exit 1 (#3, before the last edit)',
      '  `Error: the browser timed out`',
      '## Last answer (#11)',
      '> The leak is still there.',
      '>',
      '> ```sh',
      '> make leak',
      '> ```',
    ]);
  });

  test('gives an amended commit once, and takes no git command for a check', async () => {
    expect((await archive.brief('shipped')).markdown).toMatch(/\n## Commits\n\n- `2222222` Fix \\\*pool\\\*\n$/);
  });

  test('keeps its size and every section, whatever the session holds', async () => {
    const { markdown } = await archive.brief('huge');
    expect(markdown.length).toBeLessThanOrEqual(6000);
    expect(markdown.isWellFormed()).toBe(true);
    const html = new MarkdownIt({ html: true }).render(markdown);
    expect(html.match(/(?<=<h2>)\w+/g)).toEqual(['Asked', 'Files', 'Passed', 'Still', 'Last']);
    expect(markdown).toMatch(/Then 37 more, and last:.*\n- 44 .*- and \d+ more/s);
  });
});

describe('code', () => {
  test('reaches a pipe byte for byte', async () => {
    expect((await world.call(['show', 'work', '--format', 'code'])).stdout).toBe(`${CODE}make leak\n`);
  });

  test('can be that of one answer', async () => {
    expect((await archive.code('work', { from: 7, limit: 1 })).blocks).toMatchObject([
      { seq: 7, language: 'kotlin', code: CODE },
    ]);
    expect(await world.call(['show', 'bulky', '--format', 'code'])).toMatchObject({ status: 1, stdout: '' });
  });

  test('is found in lists and quotes, and may hold fences', () => {
    const text = '1. Run `x`:\n   ```py\n   if a:\n   \tb\n   ```\n\n> ~~~\n> q\n> ~~~\n\n````md\n```\n````\n';
    expect(codeBlocksOf(text).map(({ code }) => code)).toEqual(['if a:\n\tb\n', 'q\n', '```\n']);
  });
});

test('a patch names what it leaves out, and exits 3', async () => {
  expect(await world.call(['show', 'work', '--format', 'patch'])).toEqual({
    status: 3,
    stdout: expect.stringMatching(/^diff --git a\/db\/Pool.kt /),
    stderr: 'Left out #6 broken: it failed.\n',
  });
  const { status, stdout } = await world.call(['show', 'work', '--format', 'patch', '--path', 'db', '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { edits: 1, left_out: [] }]);
});

test("a sub-agent's steps are indented under its name", async () => {
  expect((await world.call(['show', 'team'])).stdout.split('\n').slice(4).filter(Boolean)).toEqual([
    expect.stringMatching(/^#0 {2}You/),
    '    go',
    '    ↳ sub-agent scout',
    '    #1  $ ls → exit 0',
    '          a',
    '    #2  $ pwd → exit 0',
    '#3  $ make → exit 0',
  ]);
});

test('flags that do not go together are refused', async () => {
  expect(await world.call(['show', 'work', '--path', 'db'])).toMatchObject({ status: 2, stdout: '' });
  expect(await world.call(['show', 'work', '--outline', '--format', 'code'])).toMatchObject({ status: 2, stdout: '' });
});

test('JSON that is written in several batches is that of the whole transcript', async () => {
  const whole = `${JSON.stringify(await archive.show('bulky', { limit: 12 }), null, 2)}\n`;
  expect((await world.call(['show', 'bulky', '--json', '--limit', '12'])).stdout === whole).toBe(true);
});

test('a brief gives a bare reply its question, and the choice that it names', async () => {
  const { markdown } = await archive.brief('chosen');
  expect(markdown.split('\n').filter((line) => /^- .*\(#\d+\)/.test(line))).toEqual([
    '- 1 (#2), in reply to: Which one? 1. Cache the \\*totals\\*',
    '- rename the cache first (#4)',
    '- yes (#6), in reply to: Renamed. Commit now?',
  ]);
});
