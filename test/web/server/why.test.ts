import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { withMarkdown } from '../../../display/lessons-markdown.js';
import * as s from '../../../fixtures/stores.js';
import { Archive } from '../../../library/archive/archive.js';
import { World } from '../../support/world.js';

const world = new World();
const hashes: Record<string, string> = {};
let archive: Archive;

const codeOf = (name: string): string => `const ${name}Rate = rates.of(country);\nreturn roundToCents(${name}Rate);\n`;

/** A session that writes `main.ts` in `folder`, and a repository `name` in which that is committed. */
function worked(name: string, folder: string, day: number): s.Fields {
  const start = s.T0 + day * 86_400_000;
  const edit = s.changed('e', s.change('main.ts', null, codeOf(name)));
  world.junie(
    name,
    [s.prompt('p', `${'Long. '.repeat(60)}first`), s.live(edit), s.prompt('q', `${'Long. '.repeat(60)}second`)],
    start,
  );
  world.write(`${name}/main.ts`, codeOf(name));
  const date = new Date(start + 120_000).toISOString();
  const env = { ...world.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args: string[]): string =>
    execFileSync('git', ['-C', world.path(name), '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      env,
      encoding: 'utf8',
    });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', name);
  hashes[name] = git('rev-parse', 'HEAD').trim();
  return s.indexRow(name, folder);
}

beforeAll(async () => {
  const index = [
    worked('shop', world.path('shop'), 0),
    worked('auth', world.path('auth'), 1),
    worked('clone', '/gone/mail', 2),
  ];
  world.write('junie/index.jsonl', s.jsonl(index));
  await world.run();
  archive = await Archive.open(world);
});
afterAll(async () => {
  await archive.close();
  world.dispose();
});

async function found(target: string, options = {}) {
  const answer = await archive.locateWhy(target, options);
  return 'result' in answer
    ? [answer.repository, ...answer.result.sessions.map(({ session_id }) => session_id)]
    : answer.problem;
}

test('a hash is found in whichever project has it, and HEAD in the chosen one', async () => {
  expect(await found(hashes.shop)).toEqual([world.path('shop'), 'junie:shop']);
  expect(await found('HEAD', { project: 'auth' })).toEqual([world.path('auth'), 'junie:auth']);
  expect(await found('HEAD', { hint: world.path('shop') })).toEqual([world.path('shop'), 'junie:shop']);
  expect(await found(`${world.path('shop/main.ts')}:1`)).toEqual([world.path('shop'), 'junie:shop']);
});

test("a project that is not on this machine is not answered from another's repository, but from a named clone", async () => {
  const missing = /Sessions worked in \/gone\/mail, which is not on this machine/;
  expect(await found('HEAD', { project: 'mail' })).toMatch(missing);
  expect(await found('/gone/mail/main.ts:1-2')).toMatch(missing);
  const clone = world.path('clone');
  expect(await found('/gone/mail/main.ts:1-2', { repo: clone })).toEqual([clone, 'junie:clone']);
  expect(await found(hashes.clone, { known: [clone] })).toEqual([clone, 'junie:clone']);
});

test('a named folder is the only one, and what is wrong with it is said without a flag', async () => {
  expect(await found(hashes.shop, { repo: world.path('auth') })).toMatch(/^There is no commit/);
  expect(await found('HEAD', { repo: world.path('junie') })).toBe(`${world.path('junie')} is not in a git repository.`);
  expect(await found('main.ts:9', { project: 'shop' })).toMatch(/^There is no line 9 in main.ts/);
});

test('of two texts that start alike, the whole of the one on the given side is found', async () => {
  const whole = (side: 'before' | 'after') => archive.wholeText('junie:shop', { start: 'Long. Long.', seq: 1, side });
  expect(await whole('before')).toEqual({ seq: 0, text: expect.stringMatching(/first$/) });
  expect(await whole('after')).toEqual({ seq: 2, text: expect.stringMatching(/second$/) });
});

test('lessons as Markdown keep stored text as text, and hide the home', async () => {
  const [place] = (await archive.list()).sessions;
  const refused = { kind: 'command' as const, text: 'rm `ls /home/ann/x`' };
  const corrections = [{ ...place, entry_id: 'a', seq: 1, occurred_at: null, text: 'No <b>\n# never', refused }];
  const { markdown } = withMarkdown({ ...(await archive.lessons()), corrections });
  expect(markdown).toEqual([['- No \\<b\\> \\# never\n  - Refused command: `` rm `ls ~/x` ``']]);
});
