import type { OutputLine } from './output-lines.js';

/** A test runner, compiler, linter or task runner, and the lines in which it gives its verdict. */
export interface Checker {
  readonly name: string;
  /** Tried on a program's bare name and its arguments. */
  readonly command: RegExp;
  /** It runs other checkers, so any row may speak in its output. */
  readonly runsOthers?: true;
  /** The run failed, whatever follows. */
  readonly fails?: RegExp;
  /** One test or one place is wrong. A later line that `passes` shows that it was retried, or printed on purpose. */
  readonly reports?: RegExp;
  readonly passes?: RegExp;
}

export function says(pattern: RegExp | undefined, { text, bare }: OutputLine): boolean {
  return pattern !== undefined && (pattern.test(text) || (bare !== text && pattern.test(bare)));
}

/** A program that is one of these, with or without more arguments. */
const program = (names: string): RegExp => new RegExp(`^(?:${names})(?:@\\S+)?(?: |$)`);

/** A change here raises `JUDGE_VERSION`. */
export const CHECKERS: readonly Checker[] = [
  // Go
  {
    name: 'go test',
    command: program('go (?:-C \\S+ )?test|gotestsum|richgo|ginkgo|\\S+\\.test'),
    fails:
      /^FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))|^\s*--- FAIL: |^DONE \d+ tests.* \d+ (?:failure|error)|^FAIL! -- |^\{"Time":.*"Action":"fail"/,
    reports: /^panic: |^=== FAIL: |^WARNING: DATA RACE$/,
    passes: /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^PASS$/,
  },
  {
    name: 'go build',
    command: program('go (?:-C \\S+ )?(?:build|vet|test|run|install|generate)|gotestsum|staticcheck|golangci-lint'),
    reports:
      /^(?:vet: )?\S+\.go:\d+:\d+: (?!can(?:not)? inline|inlining call|leaking param|moved to heap|.* (?:escapes to heap|does not escape))|^go: (?:updates to go\.mod needed|cannot find main module|go\.mod file not found)|^no Go files in |^package \S+ is not in (?:std|GOROOT)|import cycle not allowed(?: in test)?$/,
  },
  {
    name: 'golangci-lint',
    command: program('golangci-lint(?: run|$)'),
    fails: /^[1-9]\d* issues:$/,
    reports: /^level=error msg=|^\S+\.go:\d+(?::\d+)?: .* \(\w+\)$|^Error: (?:can't load config|unknown flag)/,
    passes: /^0 issues\.$/,
  },
  // JVM
  {
    name: 'Gradle',
    command: program('gradlew?'),
    fails: /^BUILD FAILED\b|^FAILURE: Build (?:failed|completed with)|^> Task \S+ FAILED$|^Execution failed for task /,
    reports: /^\S.* > .* FAILED$|^\d+ tests? completed, [1-9]\d* failed/,
    passes: /^BUILD SUCCESSFUL\b/,
  },
  {
    name: 'Maven',
    command: program('mvn[wd]?'),
    fails:
      /^\[INFO\] BUILD FAILURE|^\[ERROR\] (?:Failed to execute goal|COMPILATION ERROR|Re-run Maven|-> \[Help 1\]|\[Help 1\] http)|^\[ERROR\] Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])[^-<]*$/,
    reports: /^\[ERROR\] \S+\.\w+:\[\d+,\d+\]|<<< (?:FAILURE|ERROR)!/,
    passes: /^\[INFO\] BUILD SUCCESS/,
  },
  {
    name: 'javac and kotlinc',
    command: program('javac|kotlinc|gradlew?|ant'),
    reports: /^\s*(?:\[javac\] )?\S+\.(?:java|kts?):\d+(?::\d+)?: error: |^e: \S+\.kts?:/,
  },
  {
    name: 'sbt',
    command: program('sbtn?'),
    fails:
      /^\[error\] (?:Failed tests:|Failed: Total|Total time:|\(.*\) (?:Compilation failed|sbt\.TestsFailed))|^\[info\] \*\*\* \d+ TESTS? FAILED/,
    passes: /^\[success\] /,
  },
  // Python
  {
    name: 'pytest',
    command: program('pytest|py\\.test'),
    fails:
      /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)* in [\d.]+ ?s|^!+ Interrupted: \d+ errors? during|^ImportError while loading conftest/,
    reports:
      /^(?:FAILED|ERROR) \S+\.py\b|^\S+\.py::\S+ (?:FAILED|ERROR)\b|^=+ (?:FAILURES|ERRORS) =+$|^ERROR: (?:file or directory )?not found: /,
    passes: /^(?:=+ )?\d+ passed(?:, \d+ (?!error)\w+)* in [\d.]+ ?s/,
  },
  {
    name: 'unittest',
    command: program('unittest|nose2|(?:manage\\.py|django-admin) test'),
    fails: /^FAILED \((?:failures|errors|unexpected successes)=\d/,
    reports: /^(?:FAIL|ERROR): \w+ \([\w.]+\)/,
    passes: /^OK(?: \((?:skipped|expected failures)=.*\))?$/,
  },
  {
    name: 'mypy',
    command: program('d?mypy'),
    fails: /^Found [1-9]\d* errors? in \d+ files? \(/,
    reports: /^\S+\.pyi?:\d+(?::\d+)?: error: /,
    passes: /^Success: no issues found/,
  },
  {
    name: 'Pyright',
    command: program('(?:based)?pyright'),
    fails: /^[1-9]\d* errors?, \d+ warnings?, \d+ (?:information|note)/,
    reports: /^\s*\S+\.pyi?:\d+:\d+ - error: /,
    passes: /^0 errors, \d+ warnings?, /,
  },
  {
    name: 'Ruff, Flake8 and Pylint',
    command: program('ruff|flake8|pylint|pycodestyle'),
    fails: /^Found [1-9]\d* errors?(?: \(\d+ fixed, [1-9]\d* remaining\))?\.$|^\[\*\] \d+ fixable with/,
    reports: /^\S+\.pyi?:\d+:\d+: [A-Z]{1,5}\d{3,4}:? /,
    passes: /^All checks passed!$/,
  },
  {
    name: 'Black and ruff format',
    command: program('black|ruff format'),
    fails: /^[1-9]\d* files? would (?:be reformatted|fail to reformat)/,
    reports: /^[Ww]ould reformat:? \S+$/,
  },
  {
    name: 'tox and nox',
    command: program('[tn]ox'),
    runsOthers: true,
    fails: /^\s*evaluation failed :\(|^\s*\S+: FAIL code \d|^nox > Session \S+ failed/,
    passes: /^\s*congratulations :\)/,
  },
  // JavaScript
  {
    name: 'tsc',
    command: program('tsc|tsgo|vue-tsc'),
    fails: /^Found [1-9]\d* errors? in (?:\d+ files\.|the same file|\S+:\d+$)/,
    reports: /^(?:\S.*(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /,
    passes: /Found 0 errors\. Watching/,
  },
  {
    name: 'Jest',
    command: program('jest|(?:react-scripts|craco|ng) test'),
    fails: /^(?:Tests|Test Suites): +[1-9]\d* failed/,
    reports: /^ ?FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b|^\s*● .* › |^\s*● Test suite failed to run/,
    passes: /^Tests: +(?:\d+ (?:skipped|todo), )*\d+ passed/,
  },
  {
    name: 'Vitest',
    command: program('vitest'),
    fails:
      /^\s*(?:Test Files|Tests) +[1-9]\d* failed|^\s+Errors +[1-9]\d* errors?$|^⎯+ (?:Failed (?:Tests|Suites) \d|Startup Error)|^No test files found, exiting with code 1/,
    reports: /^\s*FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b|^\s*❯ .*\(\d+ tests? \| [1-9]\d* failed/,
    passes: /^\s*Tests +\d+ passed/,
  },
  {
    name: 'Mocha',
    command: program('_?mocha|cypress run|hardhat test'),
    fails: /^ {0,2}[1-9]\d* failing$/,
    passes: /^\s*\d+ passing \(/,
  },
  {
    name: 'node --test and TAP',
    command: program('(?:node|tsx) (?:\\S+ )*--test|tape?|bats|prove'),
    fails: /^[#ℹ] fail +[1-9]|^✖ failing tests:|^Result: FAIL$|^\d+ tests?, [1-9]\d* failures?(?:, \d+ skipped)?$/,
    reports: /^\s*not ok \d+ (?!.*# (?:TODO|SKIP))/,
    passes: /^[#ℹ] fail +0$/,
  },
  {
    name: 'bun test',
    command: program('bun (?:-\\S+ )*test'),
    fails: /^ *[1-9]\d* fail$|^ [1-9]\d* errors?$|^# Unhandled error between tests|^[1-9]\d* tests? failed:$/,
    reports: /^\(fail\) |^error: (?:expect\(received\)|Cannot find (?:module|package) )|^SyntaxError: Export named /,
    passes: /^ *0 fail$/,
  },
  {
    name: 'Deno',
    command: program('deno (?:test|check|lint)'),
    fails: /^FAILED \| \d+ passed|^error: (?:Test failed|Type checking failed)\.?$/,
    passes: /^ok \| \d+ passed/,
  },
  {
    name: 'Playwright',
    command: program('playwright test'),
    fails: /^ {2}[1-9]\d* failed$/,
    reports: /^\s*✘ +\d+ /,
    passes: /^\s*\d+ passed \(/,
  },
  {
    name: 'ESLint',
    command: program('eslint|stylelint|next lint'),
    fails: /^✖ \d+ problems? \([1-9]\d* errors?|^ESLint found too many warnings|^Oops! Something went wrong! :\(/,
    reports: /^\s+\d+:\d+ +error {2}/,
  },
  {
    name: 'Biome and Oxlint',
    command: program('biome|oxlint'),
    fails: /^Found (?:\d+ warnings? and )?[1-9]\d* errors?\.$|^\s*[×✖] Some errors were emitted/,
  },
  {
    name: 'Prettier',
    command: program('prettier'),
    fails: /^\[warn\] Code style issues found|^\[error\] \S+: SyntaxError/,
    passes: /^All matched files use Prettier code style/,
  },
  {
    name: 'bundlers',
    command: program('(?:vite|next|astro|nuxt|ng|bun) build|webpack|esbuild|tsup|rollup'),
    fails:
      /^error during build:|^Failed to compile\.$|^> Build (?:error occurred|failed because)|^[✗x] Build failed in |^webpack .*compiled with [1-9]\d* errors?|^(?:Error: )?Build failed with \d+ errors?/,
    reports: /^[✘X] \[ERROR\] /,
  },
  // Rust
  {
    name: 'cargo test',
    command: program('cargo (?:\\+\\S+ )?(?:test|t|nextest|bench|llvm-cov)'),
    fails:
      /^test result: FAILED\.|^error: (?:test(?: run)?|doctest|\d+ targets?) failed|^\s*Summary \[.*\] .* [1-9]\d* failed/,
    reports: /^test \S.* \.\.\. FAILED$|^\s+FAIL \[ *[\d.]+s\] /,
    passes: /^test result: ok\./,
  },
  {
    name: 'rustc and Clippy',
    command: program('cargo|rustc'),
    fails: /^error: (?:could not compile|aborting due to|failed to run custom build command) /,
    reports:
      /^error\[E\d+\]: |^error: (?:expected|unexpected|cannot find|unused|mismatched|failed to (?:parse|load|select)) |^Diff in \S+\.rs(?::| at line )\d/,
  },
  // .NET
  {
    name: 'dotnet build',
    command: program('dotnet (?:build|test|run|publish|pack|restore|format|msbuild)|[Mm][Ss][Bb]uild|csc'),
    fails: /^Build FAILED\.$|^\s+[1-9]\d* Error\(s\)$|^(?:Build|Restore) failed with \d+ error|^The build failed\. Fix/,
    reports: /: error (?!TS)[A-Z]{2,8}\d{3,5}: /,
    passes: /^Build succeeded\b/,
  },
  {
    name: 'dotnet test',
    command: program('dotnet (?:test|vstest)'),
    fails:
      /^Failed! +- Failed: +[1-9]|^Test Run Failed\.|^Test summary: total: \d+, failed: [1-9]|^Test run summary: Failed!/,
    reports: /^\s+Failed \S.* \[(?:< )?\d+ m?s\]$/,
    passes: /^Passed! +- Failed: +0/,
  },
  // Ruby
  {
    name: 'RSpec',
    command: program('rspec'),
    fails: /^\d+ examples?, (?:[1-9]\d* failures?|.* errors? occurred outside)|^Failed examples:$/,
    reports: /^rspec '?\.\/\S+ # /,
    passes: /^\d+ examples?, 0 failures(?:, \d+ pending)?$/,
  },
  {
    name: 'Minitest',
    command: program('rails test\\S*'),
    fails: /^\d+ (?:runs|tests), \d+ assertions, (?:[1-9]\d* failures|0 failures, [1-9]\d* errors)/,
    passes: /^\d+ (?:runs|tests), \d+ assertions, 0 failures, 0 errors/,
  },
  {
    name: 'RuboCop',
    command: program('rubocop|standardrb'),
    fails: /^\d+ files? inspected, (?<found>[1-9]\d*) offenses? detected(?!, \k<found> offenses? corrected)/,
    passes: /^\d+ files? inspected, no offenses/,
  },
  // PHP
  {
    name: 'PHPUnit and Pest',
    command: program('(?:simple-)?phpunit(?:\\.phar)?|paratest|pest|artisan test'),
    fails:
      /^(?:FAILURES|ERRORS)!$|^Tests: \d+, Assertions: \d+, (?:Errors|Failures): [1-9]|^\s+Tests: +(?:\d+ \w+, )*[1-9]\d* failed/,
    reports: /^There (?:was 1|were \d+) (?:failure|error)s?:$/,
    passes: /^OK \(\d+ tests?, |^OK, but /,
  },
  {
    name: 'PHPStan, Psalm and PHP_CodeSniffer',
    command: program('(?:phpstan|psalm|phpcs)(?:\\.phar)?|php -l'),
    fails: /^\s*\[ERROR\] Found \d+ errors?$|^[1-9]\d* errors? found$|^FOUND [1-9]\d* ERRORS? |^Errors parsing \S+$/,
    passes: /^\s*\[OK\] No errors/,
  },
  // C and its kin
  {
    name: 'GCC and Clang',
    command: program(
      '(?:\\S+-)?(?:gcc|g\\+\\+|clang|clang\\+\\+|clang-tidy|cc|c\\+\\+|swiftc)(?:-\\d+)?|swift (?:build|test)|xcodebuild',
    ),
    fails:
      /^[\w+.-]+: error: (?:ld returned|linker command failed)|^(?:\d+ warnings? and )?[1-9]\d* errors? generated\.$|^compilation terminated\.$|^\*\* (?:BUILD|TEST) FAILED \*\*/,
    reports: /^\S+\.(?:[ch](?:c|pp|xx)?|mm?|swift):\d+(?::\d+)?: (?:fatal )?error: |: undefined reference to [`']/,
  },
  {
    name: 'CMake, Ninja and Meson',
    command: program('cmake|ninja|meson'),
    runsOthers: true,
    fails: /^-- Configuring incomplete, errors occurred!|^ninja: (?:build stopped: subcommand|error:)|^Fail: +[1-9]/,
    reports: /^CMake Error\b|^FAILED: (?:\[code=\d+\] )?\S+\.o(?:bj)?\b|meson\.build:\d+:\d+: ERROR: /,
  },
  {
    name: 'CTest and GoogleTest',
    command: program('ctest'),
    fails:
      /^\d+% tests passed, [1-9]\d* tests? failed|^The following tests FAILED:|^Errors while running CTest|^\[ {2}FAILED {2}\] \d+ tests?, listed/,
    reports: /^\[ {2}FAILED {2}\] \S+\.\S/,
    passes: /^100% tests passed/,
  },
  {
    name: 'ShellCheck',
    command: program('shellcheck'),
    reports: /^\s*\^[-^]* SC\d{4}\b/,
  },
  // Task runners
  {
    name: 'Make',
    command: program('g?make|mingw32-make'),
    runsOthers: true,
    fails: /^\S*make(?:\[\d+\])?: \*\*\* (?!.*(?:Error 141|Broken pipe|Interrupt|Terminated|Waiting for))/,
  },
  {
    name: 'npm, pnpm, Yarn and Bun',
    command: program(
      '(?:npm|pnpm|yarn|bun)(?! (?:i|install|ci|add|remove|view|info|ls|list|why|outdated|audit|pm|x|exec|dlx|-e|--eval|-p)(?: |$)| (?:run )?\\S+\\.[cm]?[jt]sx?(?: |$))|deno task',
    ),
    runsOthers: true,
    fails:
      /^npm (?:ERR!|error) (?:code ELIFECYCLE|Lifecycle script|Test failed|Missing script)|^\s*(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL)\s|^error Command failed with exit code|^error: (?:script )?"[^"]+" exited with code (?!141)|^error: Script not found /,
  },
  {
    name: 'Turborepo, Nx and Bazel',
    command: program('turbo|nx|lerna|bazel(?:isk)?'),
    runsOthers: true,
    fails:
      /^\s*ERROR +run failed: command|^\s*(?:> +)?NX +Running targets? .* failed$|^(?:FAILED|ERROR): Build did NOT complete|^Executed \d+ out of \d+ tests?: .*\d+ fails? /,
  },
  {
    name: 'mise, just and Task',
    command: program('mise(?! (?:exec|x|ls|install|use|tasks|which|trust)(?: |$))|just|task'),
    runsOthers: true,
    fails: /^(?:mise )?ERROR task failed|^error: [Rr]ecipe `[^`]+` failed|^task: Failed to run task /,
  },
  {
    name: 'Rake and Composer',
    command: program('rake|composer'),
    runsOthers: true,
    fails: /^rake aborted!$|^Script .* returned with error code [1-9]/,
  },
  {
    name: 'Git hooks',
    command: program('pre-commit|prek|lefthook|lint-staged|git (?:-[Cc] \\S+ )*(?:commit|push)'),
    runsOthers: true,
    fails: /^\S.*\.{3}Failed$|^husky - \S+ (?:script failed|hook exited with code)/,
  },
  {
    name: 'docker build',
    command: program('(?:docker|podman)(?:[ -]compose| buildx)? build'),
    runsOthers: true,
    fails: /^(?:ERROR: )?(?:failed to build: )?failed to solve: /,
  },
  {
    name: 'scripts',
    command:
      /^\S*\.(?:sh|bash|ps1)(?: |$)|^(?:\S*[_.:-])?(?:tests?|specs?|lint|(?:type)?check|verify|validate|build|compile|ci|e2e)(?![a-z])/,
    runsOthers: true,
    reports: /^(?:[✗✖❌].* |(?:Results?|Total|Summary): (?:.* )?|\d+ passed, )[1-9]\d* failed\b/,
  },
];

type Statements = Readonly<Record<'fails' | 'reports' | 'passes', RegExp>>;
const joined = new Map<string, Statements>();

/** What any of these checkers says. One pattern is many times quicker than a list of them, so none may have flags. */
export function statementsOf(checkers: readonly Checker[]): Statements {
  const names = checkers.map(({ name }) => name).join();
  const anyOf = (statement: keyof Statements): RegExp =>
    new RegExp(checkers.flatMap((checker) => checker[statement]?.source ?? []).join('|') || '(?!)');
  const statements = joined.get(names) ?? { fails: anyOf('fails'), reports: anyOf('reports'), passes: anyOf('passes') };
  joined.set(names, statements);
  return statements;
}
