import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/index.js';
import { signatureOf } from '../../../query/commands/error-signature.js';
import { findFixes } from '../../../query/commands/fix.js';
import { isCorrection } from '../../../query/commands/fix-reruns.js';
import { resemblance } from '../../../query/commands/resemblance.js';
import { parseFilter } from '../../../query/filter.js';
import { fixNote } from '../../../recall/hooks/failure-notes.js';
import { fix as askTool } from '../../../recall/mcp/results.js';
import { type Beat, edited, ran, said, useHistory } from '../../support/history.js';

const lintLog = (...findings: string[]) => `[vet] $ staticcheck\n${findings.join('\n')}\n[vet] ERROR task failed`;
const SHADOW = 'cart/sum.go:12:3: declaration shadows the import (shadow)';
const LOOP = 'cart/tax.go:8:1: loop never ends (forever)';
const bunLog = (name: string) => `error: expect(received).toBe(expected)\n(fail) ${name} [2.00ms]\n 1 fail`;
const wrote =
  (path: string, before: string, after: string): Beat =>
  (id) =>
    s.changed(id, s.change(path, before, after));
const mended = (command: string, output: string, ...steps: Beat[]): Beat[] => [
  'check it',
  ran(command, 1, output),
  ...steps,
  ran(command),
];
const ROWS = Array.from({ length: 60 }, (_, n) => `row ${n}\n`).join('');

const history = useHistory({
  shadow: [...mended('make vet', lintLog(SHADOW), edited('NOTES.md'), edited('cart/sum.go')), said('Shipped coupons.')],
  loop: mended('make vet', lintLog(LOOP), edited('cart/tax.go')),
  elsewhere: mended('make vet', lintLog(LOOP.replace('tax', 'fee')), edited('cart/fee.go')),
  rounds: mended('bun test', bunLog('prices round down'), edited('round.ts')),
  sorts: mended('bun test', bunLog('orders sort by date'), edited('sort.ts')),
  name: mended('go build', 'a.go:4:2: undefined: maxWeight', edited('c.go'), wrote('b.go', '\n', 'var maxWeight\n')),
  subject: mended('go test', 'ship_test.go:9: got nothing, want parcel', edited('doc.go'), edited('ship.go')),
  line: mended(
    'go vet',
    'big.go:50:1: unreachable statement',
    wrote('big.go', ROWS, ROWS.replace('row 2\n', 'top\n')),
    wrote('big.go', ROWS, ROWS.replace('row 49\n', 'bottom\n')),
  ),
  flag: ['log', ran('git log -3 --brief', 128, 'fatal: unrecognized argument: --brief'), ran('git log -3 --oneline')],
  guess: ['log', ran('git log --brief', 128, 'fatal: unrecognized argument: --brief'), edited('other.c')],
  push: mended('git push', ' ! [rejected] trunk -> trunk (fetch first)', ran('gh pr view'), ran('git pull')),
  many: mended('make', 'error: the quota ran out', ...['a', 'b', 'c', 'd'].map((name) => edited(`${name}.c`))),
  built: [
    'start',
    ran('node app.js', 1, 'Error: the bundle is stale'),
    ...['a', 'b', 'c'].map((name) => ran(`tickets claim ${name}`)),
    ran('npm run build && node app.js'),
  ],
  looked: mended('make load', 'error: every worker is busy', ran('psql -l'), edited('pool.conf')),
  again: mended('cargo test', 'error: the fixture is torn', ran('cargo test | grep torn', 1), edited('seed.rs')),
  abort: ['merge', ran('git merge next', 1, 'CONFLICT (content): Merge conflict in a.c'), ran('git merge --abort')],
});

const fixes = (error: string) => findFixes(history.db, error, parseFilter(), 3);

describe('the cure', () => {
  test.each([
    ['the edit of the file that the diagnostic names', lintLog(SHADOW), [['cart/sum.go']]],
    ['that of the same file first', lintLog(LOOP), [['cart/tax.go'], ['cart/fee.go']]],
    ['that of a later diagnostic, if the first is new', lintLog('x.go:1:1: odd spelling', SHADOW), [['cart/sum.go']]],
    ['that of the same test, for a bare assertion', bunLog('prices round down'), [['round.ts']]],
    ['the edit that brings the missing name', 'z.go:1:1: undefined: maxWeight', [['b.go']]],
    ['the edit of the file under test', 'got nothing, want parcel', [['ship.go']]],
    ['the changed command, without guesses beside it', 'unrecognized argument: --brief', [['git log -3 --oneline']]],
    ['no look-up', '! [rejected] fix/vat -> fix/vat (fetch first)', [['git pull']]],
    ['unknown among many steps', 'the quota ran out', [[]]],
    ['the step put before the command', 'the bundle is stale', [['npm run build && node app.js']]],
    ['an edit before a command', 'every worker is busy', [['pool.conf', 'psql -l']]],
    ['no further look at the failure', 'the fixture is torn', [['seed.rs']]],
    ['not giving up', 'CONFLICT (content): Merge conflict in a.c', [[]]],
    ['not that of another log with the same end', lintLog('x.go:1:1: odd spelling'), []],
  ])('is %s', async (_, error, expected) => {
    const found = await fixes(error);
    expect(found.map(({ cure }) => cure.map(({ path, command }) => path ?? command))).toEqual(expected);
  });

  test('is the edit at the line of the finding', async () => {
    expect(await fixes('unreachable statement')).toMatchObject([
      { cure: [{ diff: expect.stringContaining('+bottom') }], steps: [{}, {}] },
    ]);
  });

  test('is all that the hook and the MCP tool tell an agent', async () => {
    const archive = await openArchive(history.world.db);
    const note = await fixNote({ archive, redact: (text) => text }, lintLog(SHADOW));
    const { blocks } = await askTool(archive, lintLog(SHADOW), {});
    await archive.close();
    for (const told of [note.text, blocks.join()]) {
      expect(told).toContain('Next: edited cart/sum.go\n');
      expect(told).not.toMatch(/NOTES|coupons/);
    }
  });

  test('is printed without other edits and the last answer, which the JSON keeps', async () => {
    const { stdout } = await history.world.call(['fix', SHADOW]);
    expect(stdout).toMatch(/The likely cure:\s+Edited cart\/sum\.go[\s\S]*1 other step/);
    expect(stdout).not.toMatch(/NOTES|coupons/);
    expect(await fixes(SHADOW)).toMatchObject([{ steps: [{ path: 'NOTES.md' }, {}], answer: 'Shipped coupons.' }]);
  });
});

test.each([
  'fatal: The current branch NAME has no upstream branch.',
  "fatal: a branch named 'NAME' already exists",
  'error: src refspec NAME does not match any',
  "fatal: 'NAME' is already used by worktree at '/w'",
  "fatal: couldn't find remote ref NAME",
  ' ! [remote rejected] NAME -> NAME (protected branch hook declined)',
])('a branch does not decide the match of %j', (line) => {
  const [pasted, stored] = [line.replaceAll('NAME', 'trunk'), line.replaceAll('NAME', 'ann/new-cart')];
  expect(resemblance(signatureOf(pasted), [stored])).toMatchObject({ partial: false });
});

test.each([
  ['gh api repos/a/b/comments/7/replies -f body=ok', 'gh api repos/a/b/pulls/2/comments/7/replies -f body=ok', true],
  ['gh api repos/a/b/comments/7/replies -f body=ok', 'gh api user', false],
  [
    'gh api repos/a/b/comments/7/replies -f body="one two three four five six seven eight nine ten eleven twelve"',
    'gh api repos/a/b/pulls/2/comments/7/replies -f body="All done"',
    true,
  ],
  ['go test ./shop/cart/sum', 'go test ./shop/cart/tax', false],
  ['git show HEAD --brief', 'git status', false],
  ['git fetch origin', 'git fetch origin 2>&1 | tail -3', false],
])('%j is put right by %j: %s', (failed, worked, expected) => {
  expect(isCorrection(failed, worked)).toBe(expected);
});
