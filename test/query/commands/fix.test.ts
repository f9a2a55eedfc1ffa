import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { signatureOf } from '../../../query/commands/error-signature.js';
import { findFixes } from '../../../query/commands/fix.js';
import { resemblance } from '../../../query/commands/resemblance.js';
import { type Filter, parseFilter } from '../../../query/filter.js';
import { edited, ran, read, said, useHistory } from '../../support/history.js';

const POOL = 'java.sql.SQLException: HikariPool-1 - Connection is not available, request timed out after 30000ms';
const NOISE = Array.from({ length: 3000 }, (_, n) => `INFO connection ${n} is available for a request`).join('\n');
const EXPLORER = { agent: { kind: 'SubAgent', id: 'x', name: 'explorer' } };

const history = useHistory(
  {
    pool: [
      'checkout hangs',
      ran('cd /src/shop && ./gradlew loadTest', 1, `${NOISE}\n${POOL}\nBUILD FAILED in 9s`),
      ran('ls -la'),
      ran('cat build/app.log | grep -i pool', 0, POOL),
      read('db/Pool.kt'),
      edited('db/Wrong.kt', { status: 'FAILED' }),
      edited('db/Pool.kt'),
      ran('./gradlew compileKotlin'),
      ran('./gradlew loadTest', 1, POOL),
      said('Still failing.'),
      'try the limit',
      edited('db/Limits.kt', EXPLORER),
      ran('./gradlew clean loadTest --rerun 2>&1'),
      edited('README.md'),
      said('Raised the limit.'),
    ],
    'module@/src/ml': [
      'test it',
      ran('pytest', 2, "E   ModuleNotFoundError: No module named 'boto3'"),
      ran('uv run pytest -q', 0, '3 passed'),
    ],
    silent: [
      'build',
      ran('make', null, 'ld: symbol(s) not resolved for architecture arm64'),
      edited('Makefile'),
      ran('make', null, 'done'),
    ],
    narrow: [
      'build',
      ran('make', 2, 'undefined reference to `cart_total`'),
      ran('make clean'),
      ran('make lib/a.o'),
      ran('make | tee build.log', 0, 'undefined reference to `cart_total`'),
      edited('cart.c'),
      ran('make -j 4'),
    ],
    piped: [
      'test',
      ran('npm test 2>&1 | tail -20', 0, 'ReferenceError: document is not defined'),
      edited('vitest.config.ts'),
      ran('npm test', 1, 'AssertionError: totals differ'),
    ],
    stuck: [
      'deploy',
      ran('helm upgrade shop', 1, 'Error: another operation is in progress'),
      edited('values.yaml'),
      ran('helm upgrade shop', 1, 'Error: another operation is in progress'),
      ran('git status'),
      said('I could not fix it.'),
    ],
    untested: [
      'lint',
      ran('cargo clippy', 101, 'error[E0502]: cannot borrow `cart` as mutable'),
      edited('src/cart.rs'),
      'now the docs',
      edited('README.md'),
    ],
    other: [
      'start it',
      ran('node server.js', 1, 'Error: listen EADDRINUSE: address already in use :::3000'),
      ran('node --version'),
      ran('node tools/free-port.js'),
      ran('node server.js'),
    ],
    flaky: [
      'again',
      ran('node server.js', 1, 'Error: listen EADDRINUSE: address already in use :::8080'),
      ran('node server.js'),
    ],
    ...Object.fromEntries(
      Array.from({ length: 9 }, (_, n) => [
        `reader${n}`,
        ['look', ran('grep -r Hikari logs', 0, POOL), edited('notes.md')],
      ]),
    ),
  },
  (world) => {
    const messages = [
      s.asked('m1', 'Why?\nfatal: refusing to merge unrelated histories'),
      s.answered('m2', 'Allow them.'),
    ];
    world.write('jetbrains/GoLand2026.1/workspace/w.xml', s.workspace([s.chat('chat', messages)]));
  },
);

const fixes = (error: string, filter: Filter = parseFilter(), limit = 3) => findFixes(history.db, error, filter, limit);
const outline = async (error: string) =>
  (await fixes(error)).map(({ outcome, steps, rerun }) => [
    outcome,
    ...steps.map((step) => step.path ?? step.command),
    rerun?.command ?? null,
  ]);

describe('what followed an error', () => {
  test('runs past looks, other commands, repeats and a turn, to the run that passed', async () => {
    expect(await outline(POOL)).toEqual([
      ['passed', 'db/Pool.kt', './gradlew compileKotlin', 'db/Limits.kt', './gradlew clean loadTest --rerun 2>&1'],
    ]);
    const [fix] = await fixes(POOL, parseFilter(), 1);
    expect(fix).toMatchObject({ session_id: 'junie:pool', seq: 1, error: POOL, answer: 'Raised the limit.' });
    expect(fix?.steps.at(-1)).toMatchObject({ subagent: 'explorer', diff: expect.stringContaining('+new') });
  });

  test.each([
    ['the fix is another way to run it', "No module named 'boto3'", [['passed', 'uv run pytest -q']]],
    ['the log has no exit codes', 'symbol(s) not resolved for architecture', [['passed', 'Makefile', 'make']]],
    ['a pipe hid the failure', 'document is not defined', [['changed', 'vitest.config.ts', 'npm test']]],
    [
      'other targets passed first',
      'undefined reference to `cart_total`',
      [['passed', 'make clean', 'make lib/a.o', 'cart.c', 'make -j 4']],
    ],
    ['nothing helped', 'another operation is in progress', []],
    ['nothing was run again', 'E0502', [['untested', 'src/cart.rs', null]]],
    [
      'it once passed by itself',
      'listen EADDRINUSE: address already in use 127.0.0.1:5173',
      [
        ['passed', 'node tools/free-port.js', 'node server.js'],
        ['passed', 'node server.js'],
      ],
    ],
    ['it has no words', '12345 /a/b', []],
    ['it is hostile', `'); DROP TABLE x; -- ([ $from`, []],
  ])('when %s', async (_, error, expected) => {
    expect(await outline(error)).toEqual(expected);
  });

  test('is the answer, for an error pasted into a chat', async () => {
    expect(await fixes('fatal: refusing to merge unrelated histories')).toMatchObject([
      { session_id: 'jetbrains:chat', kind: 'prompt', outcome: 'untested', answer: 'Allow them.' },
    ]);
  });

  test.each<Partial<Filter>>([
    { withoutProjects: ['/src'] },
    { withoutSessions: ['junie:pool'] },
    { projects: ['ml'] },
    { from: s.T0 + 3_600_000 },
    { to: s.T0 },
    { kinds: ['prompt'] },
  ])('is left out by %j', async (narrowing) => {
    expect(await fixes(POOL, { ...parseFilter(), ...narrowing })).toEqual([]);
  });
});

describe('two errors', () => {
  const compare = (pasted: string, stored: string) => resemblance(signatureOf(pasted), stored.split('\n'));

  test.each([
    ['connect ECONNREFUSED 10.0.0.7:5432', 'Error: connect ECONNREFUSED ::1:6379'],
    ['dial tcp db.internal:5432: connection refused', 'dial tcp localhost:80: connection refused'],
    ['\u001b[31merror\u001b[0m: pool exhausted after 2.5s', 'error: pool exhausted after 30000ms'],
    ['[1;31merror[0m: pool exhausted', 'error: pool exhausted'],
    ["ENOENT: no such file, open 'C:\\Users\\A B\\a.json'", "ENOENT: no such file, open '/tmp/b.json'"],
    ['src/a.ts(1,2): error TS2345: Bad argument', 'lib/deep/B.tsx(14,24): error TS2345: Bad argument'],
    ['e: file:///a/Cart.kt:3:9 Unresolved reference: total', 'e: file:///b/Order.kt:71:1 Unresolved reference: total'],
    ["can't open file '/x/app.py': [Errno 2]", "can't open file 'hello.py': [Errno 2]"],
    ['segfault at 0x7ffe12ab in worker3', 'segfault at 0xdeadbeef in worker12'],
    ['2026-09-01T10:00:00Z job 5f0c1a2e-aaaa-bbbb-cccc-0123456789ab lost its lease', 'job 9f8e7d6c lost its lease'],
    ['错误：无法连接数据库 3', '错误：无法连接数据库 17'],
    [
      '> Task :test FAILED\nIllegalStateException: no Docker environment\n  at a.B.c(B.java:1)\nBUILD FAILED in 3s',
      'IllegalStateException: no Docker environment',
    ],
    ['Process finished with exit code 137', 'Process finished with exit code 137'],
  ])('are the same: %j and %j', (pasted, stored) => {
    expect(compare(pasted, stored)).toMatchObject({ partial: false });
  });

  test.each([
    ["ModuleNotFoundError: No module named 'numpy'", "ModuleNotFoundError: No module named 'boto3'"],
    ['error TS2322', 'error TS2345: Bad argument'],
    ['ORA-00942', 'ORA-01017: denied'],
    ['Process finished with exit code 137', 'Process finished with exit code 1'],
    ['bash: pnpm: command not found', 'bash: cargo: command not found'],
    ['npm: command not found', 'yarn: command not found'],
    [
      "Execution failed for task ':test'.\nNullPointerException: cart is null\nBUILD FAILED in 3s",
      "Execution failed for task ':test'.\nOutOfMemoryError: heap space\nBUILD FAILED in 3s",
    ],
    [
      'npm ERR! code ERESOLVE\nnpm ERR! A complete log of this run can be found in: /a/b.log',
      'npm ERR! code EACCES\nnpm ERR! A complete log of this run can be found in: /a/b.log',
    ],
  ])('differ: %j and %j', (pasted, stored) => {
    expect(compare(pasted, stored)).toBeNull();
  });

  test('are similar when a logger stands before one', () => {
    const stored = 'Connection is not available, request timed out';
    expect(compare(`12:00 [main] WARN c.z.Housekeeper Checkout - ${stored}`, stored)).toMatchObject({ partial: true });
  });
});
