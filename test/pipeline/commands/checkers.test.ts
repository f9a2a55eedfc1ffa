import { expect, test } from 'vitest';
import { CHECKERS } from '../../../pipeline/commands/checkers.js';
import { judgeCommand } from '../../../pipeline/commands/judge.js';

/** For each row: a command, what it prints when it fails, a part of the cause, and what it prints when it passes. */
// biome-ignore format: one case to a line
const CASES: Readonly<Record<string, readonly [command: string, failing: string, cause: string, passing: string]>> = {
  'go test': ['go test ./...', '--- FAIL: TestTax (0.00s)\n    tax_test.go:9: got 3, want 4\nFAIL\nFAIL\tshop/tax\t0.2s\nok  \tshop/cart\t0.1s', 'got 3, want 4', '=== RUN   TestFAIL\n    tax_test.go:9: error: FAIL expected\n--- PASS: TestFAIL (0.00s)\nPASS\nok  \tshop/tax\t0.2s'],
  'go build': ['go vet ./...', '# shop/tax\ntax/rate.go:4:2: undefined: base', 'undefined: base', 'go: downloading example.com/errors v1.0.0\n./rate.go:3:6: can inline rate'],
  'golangci-lint': ['golangci-lint run', 'rate.go:8:2: G104: Errors unhandled (gosec)\n1 issues:\n* gosec: 1', 'G104', 'level=warning msg="a linter is deprecated"\n0 issues.'],
  Gradle: ['./gradlew build', 'FAILURE: Build failed with an exception.\n* What went wrong:\n> Could not find org.shop:tax:1.0.\nBUILD FAILED in 2s', 'Could not find', 'TaxTest > rate FAILED\nTaxTest > rate PASSED\n2 tests completed, 1 failed\nBUILD SUCCESSFUL in 4s'],
  Maven: ['./mvnw verify', '[ERROR] /src/Tax.java:[3,9] cannot find symbol\n[INFO] BUILD FAILURE', 'cannot find symbol', '[ERROR] connection refused, as the test wants\n[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS'],
  'javac and kotlinc': ['javac Tax.java', 'Tax.java:1: error: cannot find symbol\n  symbol:   variable y\n1 error', 'Tax.java:1', 'Tax.java:1: warning: [removal] old() is deprecated\n1 warning'],
  sbt: ['sbt test', '[info] *** 1 TEST FAILED ***\n[error] Failed tests:\n[error] \tTaxSpec', 'TaxSpec', '[info] Tests: succeeded 3, failed 0\n[success] Total time: 2 s'],
  pytest: ['pytest -q', 'E     assert 3 == 4\nFAILED test_tax.py::test_rate - assert 3 == 4\n1 failed, 2 passed in 0.43s', 'assert 3 == 4', 'ERROR    shop:tax.py:3 no rate\n=== 3 passed, 1 xfailed, 2 warnings in 0.10s ==='],
  unittest: ['python3 -m unittest', 'FAIL: test_rate (tax.Tax.test_rate)\nAssertionError: 3 != 4\nRan 1 test in 0.001s\nFAILED (failures=1)', '3 != 4', 'Ran 2 tests in 0.001s\nOK (expected failures=1)'],
  mypy: ['mypy .', 'tax.py:3: error: Name "x" is not defined  [name-defined]\nFound 1 error in 1 file (checked 2 source files)', 'not defined', 'Success: no issues found in 2 source files'],
  Pyright: ['pyright', '  /src/tax.py:3:1 - error: "x" is not defined\n1 error, 0 warnings, 0 informations', 'not defined', '0 errors, 2 warnings, 0 informations'],
  'Ruff, Flake8 and Pylint': ['ruff check --fix', 'tax.py:1:8: F821 Undefined name `os`\nFound 1 error.', 'F821', 'Found 2 errors (2 fixed, 0 remaining).'],
  'Black and ruff format': ['black --check .', 'would reformat tax.py\n1 file would be reformatted.', 'tax.py', '3 files would be left unchanged.'],
  'tox and nox': ['tox', 'ImportError: no tax\n  py312: FAIL code 1 (0.5 seconds)\n  evaluation failed :( (0.6 seconds)', 'no tax', '  py312: OK (0.5 seconds)\n  congratulations :) (0.6 seconds)'],
  tsc: ['tsc --noEmit', "tax.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.", 'TS2322', 'src/errors.ts\nFiles: 12'],
  Jest: ['jest', 'FAIL src/tax.test.js\n  ● tax › rounds\nTests:       1 failed, 2 passed, 3 total', 'tax.test.js', 'PASS src/fail.test.js\n  console.error\n    Error: declined\nTests:       3 passed, 3 total'],
  Vitest: ['vitest run', ' FAIL  tax.test.ts > rounds\nAssertionError: expected 3 to be 4\n Test Files  1 failed (1)\n      Tests  1 failed | 2 passed (3)', 'expected 3', ' ✓ tax.test.ts > 1 failed payment\n      Tests  3 passed (3)'],
  Mocha: ['mocha', '  2 passing (5ms)\n  1 failing\n  1) rounds:\n     AssertionError [ERR_ASSERTION]: 3 == 4', '3 == 4', '    ✔ counts 1 failing\n  3 passing (5ms)'],
  'node --test and TAP': ['node --test', 'not ok 1 - rounds\n# pass 0\n# fail 1', 'rounds', 'not ok 1 - rounds # TODO\n# pass 2\n# fail 0'],
  'bun test': ['bun test', 'error: expect(received).toBe(expected)\n(fail) rounds [0.1ms]\n 2 pass\n 1 fail', 'toBe', 'error: declined\n(pass) reports 1 fail\n 3 pass\n 0 fail'],
  Deno: ['deno test', 'error: AssertionError: 3 is not 4\nFAILED | 2 passed | 1 failed (9ms)\nerror: Test failed', '3 is not 4', 'ok | 3 passed | 0 failed (9ms)'],
  Playwright: ['playwright test', '    Error: locator not found\n  1 failed\n    cart.spec.ts:3:1 › pays\n  2 passed (4s)', 'locator', '  ✘  1 cart.spec.ts:3:1 › pays\n  1 flaky\n  2 passed (4s)'],
  ESLint: ['eslint .', "/src/tax.js\n  1:7  error  'x' is never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)", 'never used', '  1:7  warning  Unexpected console  no-console\n✖ 1 problem (0 errors, 1 warning)'],
  'Biome and Oxlint': ['biome check', 'tax.ts:1:1 lint/suspicious/noDebugger ━━━\nChecked 3 files in 4ms.\nFound 1 error.', 'noDebugger', 'Checked 3 files in 4ms.\nFound 2 warnings.'],
  Prettier: ['prettier --check .', '[warn] tax.ts\n[warn] Code style issues found in the above file.', 'Code style', 'All matched files use Prettier code style!'],
  bundlers: ['vite build', 'error during build:\nCould not resolve "./tax" from "main.ts"', 'Could not resolve', 'dist/error-page.js 1 kB\n✓ built in 80ms'],
  'cargo test': ['cargo test', 'test rounds ... FAILED\nassertion `left == right` failed\ntest result: FAILED. 0 passed; 1 failed; 0 ignored', 'left == right', 'test fails - should panic ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored'],
  'rustc and Clippy': ['cargo clippy', 'error[E0308]: mismatched types\n --> src/tax.rs:2:5\nerror: could not compile `shop` (lib) due to 1 previous error', 'E0308', 'warning: unused variable: `error`\n    Finished `dev` profile in 0.2s'],
  'dotnet build': ['dotnet build', "Tax.cs(3,9): error CS0103: The name 'y' does not exist\nBuild FAILED.\n    1 Error(s)", 'CS0103', 'Build succeeded.\n    1 Warning(s)\n    0 Error(s)'],
  'dotnet test': ['dotnet test', '  Failed Shop.TaxTests.Rounds [3 ms]\nFailed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3', 'Rounds', 'Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3'],
  RSpec: ['bundle exec rspec', '     Failure/Error: expect(rate).to eq(4)\n3 examples, 1 failure', 'eq(4)', '3 examples, 0 failures, 1 pending'],
  Minitest: ['bin/rails test', 'NoMethodError: undefined method `rate`\n3 runs, 2 assertions, 0 failures, 1 errors, 0 skips', 'undefined method', '3 runs, 3 assertions, 0 failures, 0 errors, 0 skips'],
  RuboCop: ['rubocop -a', 'tax.rb:1:1: C: Style/Documentation: Missing comment.\n2 files inspected, 1 offense detected', 'Style/Documentation', '2 files inspected, 12 offenses detected, 12 offenses corrected'],
  'PHPUnit and Pest': ['php vendor/bin/phpunit', 'There was 1 failure:\nFailed asserting that 3 is 4.\nFAILURES!\nTests: 3, Assertions: 3, Failures: 1.', '3 is 4', 'OK, but there were issues!\nTests: 3, Assertions: 3, Deprecations: 1.'],
  'PHPStan, Psalm and PHP_CodeSniffer': ['vendor/bin/phpstan analyse', '  3   Undefined variable: $y\n [ERROR] Found 1 error   ', 'Undefined variable', ' [OK] No errors'],
  'GCC and Clang': ['gcc tax.c', "tax.c: In function 'main':\ntax.c:1:19: error: 'y' undeclared\n    1 | int main(){return y;}", 'undeclared', "tax.c:1:9: warning: unused variable 'error'"],
  'CMake, Ninja and Meson': ['cmake .', 'CMake Error at CMakeLists.txt:1:\n-- Configuring incomplete, errors occurred!', 'CMakeLists.txt:1', '-- Performing Test HAVE_X - Failed\n-- Configuring done'],
  'CTest and GoogleTest': ['ctest', '[  FAILED  ] Tax.Rounds (0 ms)\n50% tests passed, 1 tests failed out of 2', 'Tax.Rounds', '100% tests passed, 0 tests failed out of 2'],
  ShellCheck: ['shellcheck ship.sh', 'In ship.sh line 2:\nrm $x\n   ^-- SC2086 (info): Double quote it.', 'SC2086', ''],
  Make: ['make', 'The schema is out of date.\nmake: *** [Makefile:2: all] Error 1', 'out of date', 'make: [Makefile:5: clean] Error 1 (ignored)'],
  'npm, pnpm, Yarn and Bun': ['pnpm run lint', 'sh: 1: eslint: not found\n ELIFECYCLE  Command failed.', 'eslint: not found', '> shop@1.0.0 lint\nnpm warn an error-prone option'],
  'Turborepo, Nx and Bazel': ['turbo run build', 'web:build: Error: no tax\n ERROR  run failed: command  exited (1)', 'no tax', ' Tasks:    2 successful, 2 total'],
  'mise, just and Task': ['mise run lint', '[lint] $ gofmt -l .\n[lint] tax.go is not formatted\n[lint] ERROR task failed', 'not formatted', '[lint] 0 issues.\nFinished in 2s'],
  'Rake and Composer': ['rake db:migrate', 'rake aborted!\nNameError: uninitialized constant Tax', 'constant Tax', '== AddFailures: migrated'],
  'Git hooks': ['git commit -m tax', 'ruff.....Failed\ntax.py:1:8: F401 `os` is unused', 'F401', 'ruff.....Passed\n[main 1a2b3c4] FAIL less often'],
  'docker build': ['docker build .', '#7 0.31 tax.c:1:19: error: no y\nERROR: failed to solve: process did not complete', 'no y', '#7 DONE 0.3s'],
  scripts: ['./scripts/smoke.sh', 'cannot reach the shop\nResults: 2 passed, 1 failed', '1 failed', 'Results: 3 passed, 0 failed'],
};

test.each(CHECKERS)('$name states its verdict', ({ name }) => {
  const [command, failing, cause, passing] = CASES[name] ?? expect.unreachable('The row has no case.');
  // Through a task, every row is tried on the output.
  for (const text of [`${command} 2>&1 | tail -30`, 'just all | tail']) {
    const judged = (output: string) => judgeCommand({ text, status: 'completed', exitCode: 0, output });
    expect(judged(failing)).toEqual({ verdict: 'failed', error: expect.stringContaining(cause) });
    expect(judged(passing)).toEqual({ verdict: null, error: null });
  }
});

test('the patterns can be joined into one', () => {
  const patterns = CHECKERS.flatMap(({ fails, reports, passes }) => [fails, reports, passes].filter(Boolean));
  expect(patterns.filter(({ flags, source }) => flags !== '' || /\\[1-9]/.test(source))).toEqual([]);
  expect(new Set(CHECKERS.map(({ name }) => name)).size).toBe(CHECKERS.length);
});
