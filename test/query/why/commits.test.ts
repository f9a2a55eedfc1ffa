import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { openArchive, type WhyResult } from '../../../library/index.js';
import { BIN, World } from '../../support/world.js';

const TAX = 'const taxRate = rates.of(country);\nconst gross = net * (1 + taxRate);\nreturn roundToCents(gross);\n';
const COUPON = 'const coupon = coupons.find(code);\nif (coupon.hasExpired) refuse(code);\nredeem(coupon, basket);\n';
const SECRET = 'const masterKey = unseal(shares);\nrotateEvery(ninetyDays);\nauditAccess(masterKey);\n';
const SPARSE = 22;

const world = new World();
const repo = world.path('shop');
const timeOf = (day: number): number => s.T0 + day * 86_400_000;

function git(day: number, ...args: string[]): string {
  const date = new Date(timeOf(day) + 120_000).toISOString();
  const env = { ...world.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const all = ['-C', repo, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args];
  return execFileSync('git', all, { env, encoding: 'utf8' });
}

/** Tags the commit with its subject, which is too short to be evidence in a command. Returns what git printed. */
function commit(day: number, subject: string, path: string, text: string): string {
  world.write(`shop/${path}`, text);
  git(day, 'add', '--all');
  const printed = git(day, 'commit', '-m', subject);
  git(day, 'tag', subject);
  return printed;
}

const index: s.Fields[] = [];

function session(day: number, id: string, prompt: string, blocks: s.LogEvent[], folder = repo): void {
  world.junie(id, [s.prompt('p', prompt), ...blocks.map((block) => s.live(block))], timeOf(day));
  index.push(s.indexRow(id, folder));
}

const wrote = (path: string, before: string, after: string) => s.changed('edit', s.change(path, before, after));
const ran = (command: string, output: string) => s.terminal('run', command, { exitCode: 0, output });

beforeAll(async () => {
  world.write('shop/README', '');
  git(0, 'init', '-q');
  git(0, 'checkout', '-qb', 'main');
  const printed = commit(0, 'lock', 'deps.lock', 'written by a package manager\n');
  session(0, 'printer', 'update the lock file', [ran('git commit -aF message.txt', printed)]);
  const another = printed.replace(/ [\da-f]{7,}\] lock/, ' 0123abc] other');
  session(0, 'bystander', 'commit something else', [ran('git commit -aF message.txt', another)]);

  git(1, 'checkout', '-qb', 'prices');
  commit(1, 'tax', 'src/total.js', TAX);
  session(1, 'tax', 'add the tax', [s.result('why', 'Prices are stored net.'), wrote('src/total.js', '', TAX)]);
  const both = commit(2, 'coupon', 'src/total.js', TAX + COUPON);
  session(2, 'coupon', 'take coupons', [wrote('src/total.js', TAX, TAX + COUPON), ran('git commit -aF m', both)]);
  git(3, 'checkout', '-q', 'main');
  commit(3, 'aside', 'notes.txt', 'typed by a person\n');
  git(3, 'merge', '--no-ff', '-m', 'Bring in the prices', 'prices');
  git(3, 'tag', 'their-merge');

  git(4, 'checkout', '-qb', 'rotation');
  commit(4, 'keys', 'keys.js', SECRET);
  session(4, 'keys', 'rotate the keys', [wrote('keys.js', '', SECRET)], '/src/vault');
  git(5, 'checkout', '-q', 'main');
  const merged = git(5, 'merge', '--no-ff', '-m', 'Bring in the keys', 'rotation');
  git(5, 'tag', 'own-merge');
  session(5, 'merger', 'merge the keys', [ran('git merge --no-ff -m "Bring in the keys" rotation', merged)]);

  commit(6, 'handed', 'handed.txt', 'written out of sight\n');
  const report = `Committed as ${git(6, 'rev-parse', '--short', 'HEAD')}`;
  const helper = { kind: 'ToolBlockUpdatedEvent', stepId: 'helper', status: 'COMPLETED', text: 'Hand over' };
  session(6, 'delegate', 'have it done', [{ ...helper, output: report }]);

  // Weeks apart, each is looked for in a stretch of time of its own.
  for (let n = 1; n <= SPARSE; n++) {
    const text = `this is the note of the season numbered ${n}\n`;
    commit(40 * n, `note-${n}`, `notes/${n}.txt`, text);
    session(40 * n, `note${n}`, 'take a note', [wrote(`notes/${n}.txt`, '', text)]);
  }

  world.write('junie/index.jsonl', s.jsonl(index));
  await world.run();
});
afterAll(() => world.dispose());

async function why(target: string, folder = repo): Promise<WhyResult> {
  const archive = await openArchive(world.db);
  return archive.why(target, { repo: folder }).finally(archive.close);
}

const parts = ({ sessions }: WhyResult) => sessions.map((one) => [one.session_id, one.lines, one.evidence]);

test('the hash that git printed names a session that wrote no line, and not one that committed beside it', async () => {
  const result = await why('lock');
  expect(parts(result)).toEqual([['junie:printer', 0, ['hash', 'message']]]);
  expect(result).toMatchObject({ lines: 1, lines_matched: 0 });
});

test('a session that wrote and committed has each kind of evidence', async () => {
  expect(parts(await why('coupon'))).toEqual([['junie:coupon', 3, ['lines', 'hash', 'message']]]);
});

test("a hash in a tool's report is evidence by itself", async () => {
  expect(parts(await why('handed'))).toEqual([['junie:delegate', 0, ['hash']]]);
});

test('a range over years has the session of each commit', async () => {
  const { commits } = await why('handed..HEAD');
  const expected = Array.from({ length: SPARSE }, (_, n) => [`junie:note${n + 1}`]);
  expect(commits.map(({ session_ids }) => session_ids)).toEqual(expected);
});

test('a merge that no session made stands for the commits that it brought in', async () => {
  const result = await why('their-merge');
  expect(result).toMatchObject({ kind: 'range', lines: 6, lines_matched: 6 });
  expect(result.commits.map(({ subject, session_ids }) => [subject, session_ids])).toEqual([
    ['tax', ['junie:tax']],
    ['coupon', ['junie:coupon']],
  ]);
});

test('a merge that a session made is that commit alone', async () => {
  const result = await why('own-merge');
  expect(result).toMatchObject({ kind: 'commit', commits: [{ subject: 'Bring in the keys' }] });
  expect(parts(result)).toEqual([['junie:merger', 0, ['message']]]);
});

test('a folder within the repository gives the same answer, and one outside it is refused', async () => {
  expect(await why('lock..coupon', world.path('shop/src'))).toEqual(await why('lock..coupon'));
  await expect(why('tax', world.path('junie'))).rejects.toThrow('is not in a git repository');
});

describe('through MCP', () => {
  const client = new Client({ name: 'test', version: '1' });
  beforeAll(() => {
    const args = [BIN, 'mcp', '--config', world.config];
    const env = world.env as Record<string, string>;
    return client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: world.dir }));
  });
  afterAll(() => client.close());

  /** An error's text starts with "!". */
  async function ask(mode: string, q: string): Promise<string> {
    const answer = await client.callTool({ name: 'deja', arguments: { mode, q, project: repo } });
    const { content, isError } = CallToolResultSchema.parse(answer);
    return (isError ? '!' : '') + content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  }
  const named = (answer: string) => [...answer.matchAll(/\(junie:(\w+)\)/g)].map(([, id]) => id);

  test.each([
    ['why', 'tax', ['tax']],
    ['why', 'lock..coupon', ['tax', 'coupon']],
    ['why', 'src/total.js:5', ['coupon']],
    ['why', 'aside', []],
    ['blame', 'src/total.js:2', ['tax']],
    ['blame', 'src/total.js:5', ['coupon']],
  ])('%s %s', async (mode, q, expected) => {
    const answer = await ask(mode, q);
    expect(answer).not.toMatch(/^!/);
    expect(named(answer)).toEqual(expected);
  });

  test('why gives the prompt and the reason, and says which commit is unknown', async () => {
    expect(await ask('why', 'tax')).toMatch(/Asked: add the tax\n.*Prices are stored net\./);
    expect(await ask('why', 'nowhere')).toMatch(/^!There is no commit "nowhere"/);
  });

  test('blame falls back on the whole file for a line that it lacks, and says so', async () => {
    const answer = await ask('blame', 'src/total.js:99');
    expect(answer).toContain('There is no line 99');
    expect(named(answer)).toEqual(['coupon', 'tax']);
  });

  test.each(['why', 'blame'])('%s keeps a hidden project from an agent', async (mode) => {
    world.configure({});
    expect(named(await ask(mode, 'keys.js:1'))).toEqual(['keys']);
    world.configure({ noRecall: ['vault'] });
    expect(await ask(mode, 'keys.js:1')).not.toMatch(/^!|junie:|rotate the keys/);
  });
});
