import { afterAll, expect, test } from 'vitest';
import { demoArchive } from '../support/shared-archive.js';
import { World } from '../support/world.js';

const world = new World();
const db = await demoArchive();
afterAll(() => world.dispose());

const cli = (...args: string[]) => world.call(['--db', db, ...args]);

test('SQL may start with a comment', async () => {
  expect(await cli('sql', '-- one\nSELECT 1 AS n', '--format', 'csv')).toMatchObject({ status: 0, stdout: 'n\n1\n' });
});

test.each(['-bash: pool: not found', '-Very slow pool', '--- FAIL: pool', '-Dsize=5 pool'])(
  '"%s" is text',
  async (text) => {
    expect(JSON.parse((await cli('search', 'a', '--json', text, '--limit', '1', 'z')).stdout).query).toBe(
      `a ${text} z`,
    );
  },
);

test.each([
  [['search', 'pool', '--project', '-a b'], 1, 'the project "-a b".'],
  [['search', 'pool', '--project=a b'], 1, 'the project "a b". `deja-etl stats --by project`'],
  [['list', '--project', 'Shpo'], 1, 'Did you mean "shop"?'],
  [['how', 'git', 'push', '--force'], 2, 'then --, then the text'],
  [['sql', 'SELECT', '1'], 2, 'Put the whole query in quotes.'],
  [['install'], 2, '"junie-auto"'],
  [['forget'], 2, 'Say what to forget'],
])('%j says what is wrong', async (args, status, message) => {
  expect(await cli(...args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
});

test('stats names a mistyped project', async () => {
  expect((await cli('stats', '--project', 'shpo', '--kind', 'prompt, edit')).stderr).toContain('Did you mean "shop"?');
});

test('a project that exists is not blamed for an empty result', async () => {
  expect((await cli('list', '--project', 'shop', '--until', '2001-01')).stderr).toBe('No session matches.\n');
});

test.each([[['list']], [['export', 'out']]])(
  '%j before the demo is loaded names the run that loads it',
  async (args) => {
    expect(await world.call([...args, '--demo'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Run `deja-etl run --demo` first.'),
    });
  },
);
