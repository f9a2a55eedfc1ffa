import { expect, test } from 'vitest';
import { judgeCommand } from '../../../pipeline/commands/judge.js';

const RED = 'FAILED test_tax.py::test_rate - assert 3 == 4\n1 failed in 0.43s';
const GREEN = '1 passed in 0.40s';
const verdictOf = (text: string, output = RED, exitCode: number | null = 0, status = 'completed') =>
  judgeCommand({ text, output, exitCode, status }).verdict;
const errorOf = (output: string, text = './ship') =>
  judgeCommand({ text, output, exitCode: 1, status: 'failed' }).error;

test.each([
  'pytest || true',
  'pytest; echo done',
  'pytest\necho done',
  'pytest |& tail',
  'pytest &',
  "# it's slow\npytest | tail # isn't it",
  'pytest > /tmp/run.log 2>&1; tail /tmp/run.log',
  'pytest &> run.log; cat run.log',
  'pytest | tee run.log; grep failed run.log',
  'set -o pipefail; pytest | tail; echo done',
  '(cd api && pytest) 2>&1 | tail',
  'for n in 1 2; do pytest; done',
  'if pytest; then echo fine; fi',
  'out=$(pytest); echo "$out"',
  'CI=1 timeout 60 .venv/bin/python -m pytest | tail',
  'uv run --frozen pytest | tail',
  'docker compose run --rm api pytest | tail',
  'docker compose run --rm tests | tail',
  'docker compose exec api sh -c "pytest | tail"',
  "bash -lc 'cd api && pytest' | tail",
  'ssh build "make test" | tail',
  'mise exec -- pytest | tail',
  'npm run check | tail',
  'bash scripts/all.sh | tail',
  'python run_tests.py | tail',
  '& .\\.venv\\Scripts\\pytest.exe | Select-Object -Last 5',
])('%j hides a failure', (text) => expect(verdictOf(text)).toBe('failed'));

test.each([
  'pytest',
  'cd api && pytest && echo fine',
  'ls | head; pytest',
  'set -o pipefail; pytest | tail',
  'set -euo pipefail\npytest | tail\necho done',
  'cat ci.log | tail',
  'grep -r FAILED . | head',
  'gh run view 7 --log-failed | tail',
  'git log -3 | cat',
  'docker compose logs api | tail',
  'docker compose exec api cat test.log | tail',
  'ssh build "tail test.log" | tail',
  'make logs | tail',
  './show-ci.sh | tail',
  'python parse.py | tail',
  'python -c "print(1); pytest" | tail',
  'npm view pytest | tail',
  'go build ./... | tail',
  'make | tail; cat ci.log',
  `cat <<'END'\npytest | tail\nEND`,
  `make; echo '${RED}'`,
])('%j has not failed, whatever it prints', (text) => expect(verdictOf(text)).toBeNull());

test('of a check that runs twice, the last run counts', () => {
  const twice = 'pytest | tail; git stash pop; pytest | tail';
  expect(verdictOf(twice, `${RED}\n${GREEN}`)).toBeNull();
  expect(verdictOf(twice, `${GREEN}\n${RED}`)).toBe('failed');
  expect(verdictOf('pytest || pytest', RED)).toBeNull();
  expect(verdictOf('pytest a | tail; pytest b | tail', `${RED}\n${GREEN}`)).toBe('failed');
});

test('a diagnostic that a passing test printed is no failure', () => {
  const diagnostic = 'tax.ts(1,1): error TS2322: Wrong type.';
  expect(verdictOf('npm test | tail', `${diagnostic}\n      Tests  3 passed (3)`)).toBeNull();
  expect(verdictOf('npx tsc | head; npm test | tail', `${diagnostic}\n      Tests  3 passed (3)`)).toBe('failed');
});

test('without an exit code the output decides, unless the run was stopped', () => {
  expect([verdictOf('pytest', RED, null), verdictOf('pytest', GREEN, null)]).toEqual(['failed', null]);
  expect(verdictOf('pytest', RED, null, 'cancelled')).toBeNull();
  expect(verdictOf('pytest', RED, 137, 'cancelled')).toBe('unknown');
});

test('a verdict is read behind colours and prefixes, and at the end of a long output', () => {
  for (const prefix of ['[test] ', 'api:test: ', '@shop/api test: ', 'api-1  | ', '#9 1.25 ', '\x1b[31m'])
    expect(verdictOf('make | tail', `${prefix}1 failed in 0.43s`)).toBe('failed');
  expect(verdictOf('pytest | cat', `${'.'.repeat(500_000)}\n${RED}`)).toBe('failed');
});

test('a refusal that was stored as a failure has no outcome', () => {
  const refusal = "The user doesn't want to proceed with this tool use.";
  expect(verdictOf('make', refusal, null, 'failed')).toBe('unknown');
  expect(verdictOf('make', '', 1, 'declined')).toBe('unknown');
  expect(verdictOf('make', refusal, 2, 'failed')).toBeNull();
});

test.each([
  [
    'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 3\nDuring handling of the above exception\nValueError: no rate',
    'ValueError: no rate',
  ],
  [
    'Auto-merging a.go\nCONFLICT (content): Merge conflict in a.go\nAutomatic merge failed',
    'CONFLICT (content): Merge conflict in a.go',
  ],
  [
    '=== RUN   TestA\n    a_test.go:1: failed, as it should\n--- PASS: TestA (0s)\n=== RUN   TestB\n    b_test.go:2: got 1\n--- FAIL: TestB (0s)',
    'b_test.go:2: got 1',
  ],
  [
    '--- FAIL: TestA (0s)\n    a_test.go:1: Step 2 (no coupon)\n    a_test.go:2: total = 1, want 2',
    'a_test.go:2: total = 1, want 2',
  ],
  [
    '--- FAIL: TestA (0s)\n    a_test.go:1: \n    \tError:      \tShould be true\n    \tMessages: the cart is taxed',
    'Messages: the cart is taxed',
  ],
  [
    'package shop/e2e: build constraints exclude all Go files in /e2e\nFAIL\tshop/e2e [setup failed]\nFAIL',
    'package shop/e2e: build constraints exclude all Go files in /e2e',
  ],
  ['\t/go/src/runtime/panic.go:783 +0x120\nFAIL\tshop\t1s', 'FAIL\tshop\t1s'],
  ['1 issues:\n* goconst: 1\n[lint] ERROR task failed', '* goconst: 1'],
  [
    "test a ... FAILED\nthread 'a' panicked at t.rs:1:16:\nthe rate is 3\ntest result: FAILED. 0 passed",
    'the rate is 3',
  ],
  ["a.rb:1:in 'rate': no rate (RuntimeError)\n\tfrom a.rb:2:in '<main>'", "a.rb:1:in 'rate': no rate (RuntimeError)"],
  [
    '[ERROR] Failed to execute goal: no tax.jar\n[ERROR] \n[ERROR] Re-run Maven using -X',
    '[ERROR] Failed to execute goal: no tax.jar',
  ],
  [
    '=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n=== CONT  TestA\n    a_test.go:4: got 1, want 2\n=== NAME  TestB\n    b_test.go:9: failed, as it should\n--- FAIL: TestA (0s)\n--- PASS: TestB (0s)',
    'a_test.go:4: got 1, want 2',
  ],
  [
    '=== RUN   TestA\n=== RUN   TestA/low\n    a_test.go:4: got 1\n=== RUN   TestA/high\n--- FAIL: TestA (0s)\n    --- FAIL: TestA/low (0s)\n    --- PASS: TestA/high (0s)',
    'a_test.go:4: got 1',
  ],
  [
    '--- FAIL: TestA (0s)\n    a_test.go:1: Step 1 (no cart yet)\n    a_test.go:7: the cart should be empty\n    a_test.go:9: done',
    'a_test.go:7: the cart should be empty',
  ],
  ['    a_test.go:7: the rate is 3\n--- FAIL: TestA (0s)', 'a_test.go:7: the rate is 3'],
  ['--- FAIL: TestA (0s)\n    a_test.go:7: \n        \tError:      \tNot equal:', 'Error:      \tNot equal:'],
  ['FAIL\nFAIL\tshop/tax\t0.2s\nFAIL', 'FAIL\tshop/tax\t0.2s'],
  ['2 issues:\n[lint] ERROR task failed', '2 issues:'],
  ['[tidy] go.mod is untidy\nFinished in 2.1s\n[tidy] ERROR task failed', 'go.mod is untidy'],
  ['The following files are locked:\nsrc/tax.go', 'The following files are locked:'],
  ['usage: ship [-n] <port>\n    -n\n        stop at the first conflict', 'usage: ship [-n] <port>'],
  ['bun test v1.2.0 (abc)', null],
  [' 2 fail\nno changes added to commit', '2 fail'],
  ['starting\nout of tea\n', 'out of tea'],
  [`error: ${'x'.repeat(900)}`, `error: ${'x'.repeat(292)}…`],
  ['\n', null],
])('the cause in %j', (output, cause) => expect(errorOf(output)).toBe(cause));

test('what a failed command only shows is not its cause', () => {
  expect(errorOf('one\ntwo\nthree\nfour', 'cat a && grep x b')).toBeNull();
  expect(errorOf('one\ntwo\nthree\ncat: b: No such file or directory', 'cat a b')).toMatch(/^cat: b/);
});
