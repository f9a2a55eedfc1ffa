import { afterAll, beforeAll, expect, test } from 'vitest';
import { at, bash, call, error, type Line, log, PROJECT, result, user } from '../../fixtures/claude-log.js';
import { type Archive, openArchive } from '../../library/index.js';
import { lastWorkingDay } from '../../pipeline/time-range.js';
import { digest as digestTool } from '../../recall/mcp/digest.js';
import { World } from '../support/world.js';

const world = new World();
let archive: Archive;
const ALL = { since: '2026-08' };
const PULL = 'https://example.com/shop/pull/7';

const wrote = (id: string, filePath: string): Line[] => [
  call(id, 'Write', { file_path: filePath, content: 'a\nb\n' }),
  result(id, 'File created', { type: 'create', filePath, content: 'a\nb\n', structuredPatch: [] }),
];
const failed = (id: string, command: string, output: string): Line[] => [
  call(id, 'Bash', { command }),
  error(id, `Exit code 1\n${output}`),
];

beforeAll(async () => {
  const write = (id: string, day: number, lines: Line[], shared: Line) =>
    world.write(
      `claude/${PROJECT}/${id}.jsonl`,
      log(
        id,
        lines.map((line, n) => ({ ...line, timestamp: at(day * 86_400 + n) })),
        shared,
      ),
    );
  write(
    'first',
    0,
    [
      user('a', 'Add <b>VAT</b> as in /home/ann/notes'),
      ...wrote('b', '/src/shop/tax.js'),
      ...wrote('c', '/home/ann/.claude/plans/vat.md'),
      ...failed('d', 'npm test', 'Error: rate is wrong'),
      ...failed('e', 'npm run lint', 'Error: rate is unused'),
      ...bash('f', 'git commit -am "Add VTA"', '[tax 1111111] Add VTA'),
      ...bash('g', 'git commit --amend -m "Add VAT"', '[tax 2222222] Add VAT'),
      ...bash('h', 'cd /tmp/try && git init && git commit -m Trial', '[main (root-commit) 3333333] Trial'),
      ...bash('i', 'git switch -c docs && git commit -am "1. Explain"', '[docs 4444444] 1. Explain'),
    ],
    { gitBranch: 'tax' },
  );
  write(
    'second',
    2,
    [
      user('j', 'Finish the tax work'),
      ...wrote('k', '/src/shop/rate.js'),
      ...bash('l', 'npm test', 'ok'),
      ...bash('m', 'gh pr view 3', 'https://example.com/shop/pull/3'),
      ...bash('n', String.raw`gh pr create --title "Add \"VAT\"" --body x`, PULL),
      user('o', 'and then rename the invoices table', { gitBranch: 'invoices' }),
    ],
    { gitBranch: 'tax' },
  );
  write('client', 1, [user('p', 'Sign the contract')], { cwd: '/src/client' });
  const merge = 'https://example.com/client/-/merge_requests/2';
  const opened = [
    ...bash('q', 'glab mr create -t Terms -s terms', merge),
    call('r', 'mcp__github__create_pull_request', { title: 'Fees', head: 'ann:fees' }),
    result('r', '{"url":"https://example.com/client/pull/3","body":"After https://example.com/client/pull/1"}'),
    ...bash('s', 'gh pr create --fill | cat', 'a pull request already exists:\nhttps://example.com/client/pull/1'),
  ];
  write('earlier', -60, opened, { cwd: '/src/client' });
  await world.call(['run', '--claude-root', world.path('claude')]);
  archive = await openArchive(world.db);
});
afterAll(async () => {
  await archive.close();
  world.dispose();
});

test("a project's branches lie together, the latest first, and their costs add up", async () => {
  const { groups } = await archive.digest(ALL);
  expect(groups.map(({ project, branch }) => `${project} ${branch}`)).toEqual([
    'shop invoices',
    'shop tax',
    'shop docs',
    'client main',
  ]);
  expect(groups[0].sessions).toMatchObject([
    { title: 'Finish the tax work', asked: 'and then rename the invoices table' },
  ]);
  const { total } = await archive.stats(ALL);
  expect(total.unpriced_calls).toBeGreaterThan(0);
  expect(groups.reduce((sum, group) => sum + group.unpriced_calls, 0)).toBe(total.unpriced_calls);
});

test('a branch has its final commits, its own files, and the checks that no later session mended', async () => {
  expect((await archive.digest({ branch: 'tax' })).groups).toMatchObject([
    {
      sessions: [{ session_id: 'claude:first', asked: null }, { session_id: 'claude:second' }],
      commits: [{ commit: '2222222', subject: 'Add VAT' }],
      pull_requests: [{ url: PULL, title: 'Add "VAT"' }],
      files: [{ path: 'rate.js', lines_added: 2 }, { path: 'tax.js' }],
      failing: [{ command: 'npm run lint', error: 'Error: rate is unused', before_last_edit: true }],
    },
  ]);
});

test('a commit is on the branch that git named', async () => {
  expect((await archive.digest({ branch: 'docs' })).groups).toMatchObject([
    { sessions: [{ session_id: 'claude:first' }], commits: [{ commit: '4444444' }] },
  ]);
});

test('a pull request is on the branch that it was opened from, whatever opened it', async () => {
  const { groups } = await archive.digest({ until: '2026-07' });
  expect(
    groups.flatMap(({ branch, pull_requests }) => pull_requests.map(({ title, url }) => [branch, title, url])),
  ).toEqual([
    ['fees', 'Fees', 'https://example.com/client/pull/3'],
    ['terms', 'Terms', 'https://example.com/client/-/merge_requests/2'],
  ]);
});

test('only the steps of the period count', async () => {
  const [early] = (await archive.digest({ branch: 'tax', until: '2026-09-02' })).groups;
  expect(early.failing.map(({ command }) => command)).toEqual(['npm run lint', 'npm test']);
  expect(early.pull_requests).toEqual([]);
});

test('Markdown keeps text as text, and hides the home folder', async () => {
  const { stdout } = await world.call(['digest', '--since', '2026-08', '--format', 'markdown']);
  expect(stdout).toContain('## shop on `tax`\n\n2 sessions · 1 commit · 2 files, +4 -0\n');
  expect(stdout).toContain(String.raw`- Add \<b\>VAT\</b\> as in ~/notes`);
  expect(stdout).not.toContain('/home/ann');
});

test('an empty period names the last day of work', async () => {
  const { stdout, stderr } = await world.call(['digest', '--until', '2001-01']);
  expect(stdout).toBe('');
  expect(stderr).toMatch(/No work up to 2001-01-31 was found. The last was on 2026-09-0[34]/);
  expect((await archive.digest()).from).toBe(new Date(lastWorkingDay().from).toISOString());
});

test('an agent is not told of a hidden project', async () => {
  const { blocks } = await digestTool(archive.restrictedTo(await archive.hiding(['shop'])), '', ALL);
  expect(blocks).toEqual(['- client on `main`: 1 session\n  Sessions:\n  - Sign the contract (claude:client)']);
});

test.each([
  [12, 11],
  [13, 11],
  [14, 11],
  [15, 14],
])('on %i September 2026, the last working day is the %ith', (today, day) => {
  expect(lastWorkingDay(new Date(2026, 8, today, 9)).from).toBe(new Date(2026, 8, day).getTime());
});
