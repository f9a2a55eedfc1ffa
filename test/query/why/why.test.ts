import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { type Archive, openArchive } from '../../../library/index.js';
import { type Beat, ran, read, said, useHistory } from '../../support/history.js';
import { newWorld } from '../../support/world.js';

const POOL =
  'const poolSize = settings.workers * 2;\nconst idleSeconds = settings.idle ?? 30;\nconnect(poolSize, idleSeconds);\n';
const RETRY = "retryConnecting('three times', backOffSlowly);\n";
const SCRIPT = 'rotate the logs every night\nkeep them for thirty days\ncompress whatever is older\n';
const STOCK = 'node_modules/and/more\ncoverage/reports/html\nbuild/output/bundles\n';
const LIMITS = [...'abcdefgh'].map((name) => `The limit of ${name} is known.\n`).join('');
const STALE = 'this one sentence is in the file more than once\n';
const DRAFT = 'const notYetCommitted = true;\n';

const PLANNED = [...'abcdefgh'].map((name) => `export const ${name}Column = column();\n`).join('');
const PASTED = PLANNED.replaceAll('Column', 'ByHand');

const posted =
  (body: string): Beat =>
  (id) => ({ kind: 'ToolBlockUpdatedEvent', stepId: id, status: 'COMPLETED', text: `Post the plan\n${body}` });
const wrote =
  (path: string, before: string, after: string): Beat =>
  (id) =>
    s.changed(id, s.change(path, before, after));

const { world } = useHistory({
  pool: ['size the pool', said('Each worker holds two connections.'), wrote('db/pool.js', '', POOL)],
  retry: [
    'it drops connections',
    said('There are two ways:\n1. Wait longer\n2. Retry\nWhich do you want?'),
    '2',
    wrote('db/pool.js', POOL, POOL + RETRY),
  ],
  shell: ['note the policy', ran(`cat > logs.txt <<'EOF'\n${SCRIPT}EOF`)],
  'other@/src/blog': [
    'ignore output',
    ...['a', 'b', 'c'].map((name) => read(`${name}.md`)),
    wrote('ignored', '', STOCK),
  ],
  quiet: ['commit my work', ran('git commit -qam "Describe the schema"')],
  merger: ['ship it', ran('gh pr create', 0, 'https://example.com/pull/7'), ran('gh pr merge 7; gh pr merge 8')],
  mover: ['list the limits', wrote('first-name.md', '', LIMITS)],
  trimmer: ['drop a line', wrote('big.txt', STALE, '')],
  draft: ['try a flag', wrote('db/pool.js', POOL, POOL + DRAFT)],
  copier: ['add a second pool', wrote('old/pool.js', POOL, POOL + STALE + POOL)],
  planner: ['plan the table', posted(PLANNED)],
  reviewer: ['have my work reviewed', ran('git diff', 0, PASTED.replace(/^e/gm, '+e')), posted(PASTED)],
  tuner: ['try it twice', wrote('ci.yml', 'tries: 1\n', 'tries: 2\n')],
});
const repo = world.path('moved');
const hashes = new Map<string, string>();
let archive: Archive;

function git(args: string[], env = {}): string {
  const all = ['-C', repo, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args];
  return execFileSync('git', all, { env: { ...world.env, ...env }, encoding: 'utf8' }).trim();
}

function commit(subject: string, day: number, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) world.write(`moved/${path}`, text);
  const date = new Date(s.T0 + day * 86_400_000 + 120_000).toISOString();
  git(['add', '--all']);
  git(['commit', '-qm', subject], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  hashes.set(subject, git(['rev-parse', 'HEAD']));
}

beforeAll(async () => {
  world.write('moved/README', '');
  git(['init', '-q']);
  commit('Early', -1, { 'old/pool.js': POOL });
  commit('Pool', 0, { 'db/pool.js': POOL });
  const formatted = POOL + RETRY.replaceAll("'", '"').replace(', ', ',\n  ');
  commit('Retry', 1, { 'db/pool.js': formatted });
  commit('Logs', 2, { 'logs.txt': SCRIPT });
  commit('Ignore', 3, { ignored: STOCK });
  commit('Describe the schema', 4, { 'my schema.txt': 'orders have many lines\n' });
  commit('Ours (#7)', 5, { 'a.txt': 'made by a generator\n' });
  commit('Theirs (#8)', 5, { 'b.txt': 'made by a colleague\n' });
  commit('Renamed', 6, { 'limits.md': LIMITS });
  commit('Big', 7, { 'big.txt': STALE + LIMITS.repeat(3).toUpperCase() });
  commit('Emptied', 7, { 'big.txt': '' });
  commit('Twice', 9, { 'old/pool.js': POOL + STALE + POOL, 'ci.yml': 'tries: 1\n', 'cd.yml': 'tries: 1\n' });
  commit('Planned', 10, { 'table.js': PLANNED });
  commit('Reviewed', 11, { 'mine.js': PASTED });
  commit('Tuned', 12, { 'ci.yml': 'tries: 2\n' });
  commit('Tuned alike', 12, { 'cd.yml': 'tries: 2\n' });
  world.write('moved/db/pool.js', DRAFT + formatted);
  archive = await openArchive(world.db);
});
afterAll(() => archive.close());

const why = (target: string, options = {}) => archive.why(hashes.get(target) ?? target, { repo, ...options });

test.each([
  ['a commit', 'Pool', [['junie:pool', 3, ['lines']]]],
  ['a line that a formatter split', 'Retry', [['junie:retry', 1, ['lines']]]],
  ['a here-document', 'Logs', [['junie:shell', 3, ['lines']]]],
  ['a quiet commit', 'Describe the schema', [['junie:quiet', 0, ['message']]]],
  ['the squash of its own pull request', 'Ours (#7)', [['junie:merger', 0, ['message']]]],
  ["the squash of another's", 'Theirs (#8)', []],
  ['a file that was renamed before its commit', 'Renamed', [['junie:mover', 8, ['lines']]]],
  ['a large deletion that shares a line with an edit', 'Emptied', []],
  ['code from a plan', 'Planned', [['junie:planner', 8, ['lines']]]],
  ['code that an agent was shown and passed on', 'Reviewed', []],
  ['a change of short lines', 'Tuned', [['junie:tuner', 2, ['lines']]]],
  ['the same short lines in another file', 'Tuned alike', []],
  ['a commit from before the edit', 'Early', []],
  ["another project's lines", 'Ignore', []],
  ['an uncommitted line', 'db/pool.js:1', [['junie:draft', 1, ['lines']]]],
  ['a line that repeats an older one', 'old/pool.js:6', [['junie:copier', 1, ['lines']]]],
  ['lines that have moved down', 'db/pool.js:3-4', [['junie:pool', 2, ['lines']]]],
])('%s', async (_, target, expected) => {
  const { sessions } = await why(target);
  expect(sessions.map(({ session_id, lines, evidence }) => [session_id, lines, evidence])).toEqual(expected);
});

test('a turn has its request and its reason, and a bare reply its question', async () => {
  expect((await why('Pool')).sessions[0]?.turns).toMatchObject([
    { asked: 'size the pool', reason: 'Each worker holds two connections.', reply: null },
  ]);
  const reply = { question: 'Which do you want? 2. Retry', text: '2' };
  expect((await why('Retry')).sessions[0]?.turns).toMatchObject([{ asked: 'it drops connections', reply }]);
  expect((await archive.blame('db/pool.js')).sessions[1]?.replies).toMatchObject([reply]);
});

test('a range says what no session wrote', async () => {
  const { stdout } = await world.call([
    'why',
    `${hashes.get('Retry')}..${hashes.get('Describe the schema')}`,
    '--repo',
    repo,
  ]);
  expect(stdout).toContain('No session here wrote 4 of 7 lines (57%): ignored (3), my schema.txt (1).');
  expect(stdout).toContain('Ignore  (no session)');
});

test('a filter leaves a session out', async () => {
  expect(await why('Pool', { project: 'blog' })).toMatchObject({ sessions: [], lines: 3, lines_matched: 0 });
});

test('blame goes by the line, or says that it could not', async () => {
  const { sessions } = await archive.blame(`${repo}/db/pool.js:2`);
  expect(sessions).toMatchObject([{ session_id: 'junie:pool', edits: 1 }]);
  expect((await world.call(['blame', 'db/pool.js:2'])).stderr).toContain('The line was ignored');
});

test.each(['nowhere', 'HEAD..nowhere', '--output=nowhere', 'nowhere.js:1'])('%s is refused by name', async (target) => {
  await expect(why(target)).rejects.toThrow('nowhere');
});

test("no program of the repository's settings is run", async () => {
  world.write('moved/.git/info/attributes', '* diff=own filter=own\n');
  const keys = ['diff.external', 'diff.own.textconv', 'filter.own.clean', 'core.fsmonitor', 'blame.ignoreRevsFile'];
  for (const key of keys) git(['config', key, `touch ${world.path('ran')}`]);
  expect((await why('db/pool.js:1-4')).sessions).toHaveLength(2);
  expect(existsSync(world.path('ran'))).toBe(false);
});

test('the demo has a repository', async () => {
  const demo = newWorld();
  await demo.run({ demo: true });
  const opened = await openArchive(demo.db);
  const { sessions } = await opened.why('db/Pool.kt:6').finally(opened.close);
  expect(sessions.map(({ title }) => title)).toEqual(['Connection pool exhausted under load']);
});
