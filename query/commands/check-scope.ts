import { posix } from 'node:path';
import type { Checker } from '../../pipeline/commands/checkers.js';
import { type Check, checksRunBy } from '../../pipeline/commands/checks-run.js';
import { programName, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import { below, isAbsolute, slashed } from '../../pipeline/paths/logged-paths.js';

export type Purpose = 'test' | 'lint' | 'types' | 'format' | 'build' | 'all';

/** What one check of a line looks at, as far as its words tell. */
export interface CheckScope extends Check {
  /** With its launcher, and without the rest of the line. */
  readonly words: readonly string[];
  readonly purposes: readonly Purpose[];
  /** Null for a task runner that serves any language. */
  readonly language: string | null;
  /** Build tags, and the rest of a task's name, such as `integration`. */
  readonly suites: readonly string[];
  /** It runs every suite, as `test:all` does. */
  readonly everySuite: boolean;
  /** A folder outside the session's that it ran in. */
  readonly elsewhere: string | null;
  /** Files and folders, from the session's folder. The empty path is all of it. */
  readonly paths: readonly string[];
  /** The patterns that pick tests by name. Empty for all. */
  readonly names: readonly string[];
}

const PURPOSES: readonly (readonly [Purpose, RegExp])[] = [
  ['test', /^(?:\w*tests?|specs?|e2e|jest|mocha|_mocha|rspec|pest|phpunit|gotestsum|ginkgo|cypress|bats|tox|nox)$/],
  ['types', /^(?:typecheck|types?|tsc|tsgo|d?mypy|\w*pyright|phpstan|psalm)$/],
  ['lint', /^(?:\w*lint|vet|clippy|staticcheck|shellcheck|ruff|flake8|biome|rubocop|phpcs|detekt|prek)$/],
  ['format', /^(?:fmt|format|prettier|black|spotless)$/],
  ['build', /^(?:\w*build|compile|assemble|package|javac|kotlinc|rustc|gcc|clang|webpack|tsup|rollup|ninja|cmake)$/],
];
const ALL = /^(?:ci|all|check|checks|verify|validate|precommit)$/;
const LANGUAGES = Object.entries({
  go: /^(?:go|gotestsum|golangci-lint|staticcheck|ginkgo)$/,
  js: /^(?:p?npm|yarn|bun|deno|node|tsx|tsc|vue-tsc|jest|vitest|mocha|playwright|eslint|biome|prettier|vite|next|turbo|nx)$/,
  python: /^(?:pytest|unittest|manage\.py|mypy|pyright|ruff|flake8|pylint|black|tox|nox)$/,
  rust: /^(?:cargo|rustc)$/,
  jvm: /^(?:gradlew?|mvnw?|sbt|javac|kotlinc)$/,
});
/** It starts a program of the project, asks about a tool, or acts on what was checked. */
const NO_CHECK =
  /^(?:git |(?:go|cargo|dotnet) (?:run|install|generate|add|fmt$)|test(?: -|$)|command -v |\S+ (?:version|help|config)(?: |$))|\s--(?:watch|list|help|version)(?:\s|$)/;
const AFTER_SCRIPT = /(?<!manage)\.(?:[cm]?[jt]s|py|rb)(?: [\w-]+){0,3}$/;
const NAME_FLAG = /^(?:-run|-bench|-t|-k|-m|-g|--grep|--tests|--filter|--test-?name-?pattern|-Dtest)$/i;
const TAG_FLAG = /^--?(?:tags|features)$/;
const FOLDER_FLAG = /^(?:-C|--cwd|--prefix|--dir)$/;
const VALUE_FLAG =
  /^--?(?:o|c|timeout|count|config|env-file|reporter|format|outdir|outfile|target|coverprofile|enable|disable|default|select|ignore|module|lib)$/;
const MERE_WORD = /^(?:run|task|exec|clean|sh|bash|ps1|fix|unit|go|golangci|py|\d*)$/;

/** The tests, linters, type checks and builds of a line, which started in `folder`. */
export function checkScopes(line: string, folder: string | null): CheckScope[] {
  const checks = checksRunBy(line);
  if (checks.length === 0) return [];
  let dir = '';
  const commands = simpleCommandsOf(line).map(({ words }) => {
    if (/^(?:cd|pushd)$/.test(words[0] ?? '')) dir = moved(dir, words.at(-1) ?? '', folder);
    return { words, dir };
  });
  return checks.flatMap((check) => {
    const [program = '', ...rest] = check.command.split(' ');
    const own = commands.find(
      ({ words }) =>
        words.join(' ').endsWith(check.command) &&
        words.some((word) => programName(word) === program && !/\s/.test(word)),
    );
    const words = own?.words ?? [program, ...rest];
    const start = words.findIndex((_, n) => words.slice(n).join(' ').length <= check.command.length);
    // In `node cli.js validate`, the last word is that program's own business.
    const isArgument = AFTER_SCRIPT.test(line.slice(0, Math.max(0, `${line} `.indexOf(` ${program} `))).slice(-200));
    const isScratchBuild = line.includes(`/tmp/${program}`);
    if (check.runsOthers && (isArgument || isScratchBuild)) return [];
    const scope = scopeOf(check, [program, ...words.slice(start + 1)], own?.dir ?? dir, folder);
    return scope.purposes.length === 0 || [check.command, words.join(' ')].some((text) => NO_CHECK.test(text))
      ? []
      : [{ ...check, ...scope, words }];
  });
}

function moved(from: string, to: string, folder: string | null): string {
  const path = isAbsolute(to) ? ((folder ? below(folder, to) : null) ?? slashed(to)) : posix.join(from, slashed(to));
  return path.replace(/^\.(?:\/|$)|(?<=.)\/$/g, '');
}

function scopeOf(
  { runsOthers }: Check,
  [program = '', ...rest]: readonly string[],
  startedIn: string,
  folder: string | null,
): Omit<CheckScope, keyof Check | 'words'> {
  const names: string[] = [];
  const tags: string[] = [];
  const plain: string[] = [];
  let dir = startedIn;
  for (let at = 0; at < rest.length; at++) {
    const word = rest[at] ?? '';
    const [flag = '', joined] = word.split(/=(.*)/s);
    const value = (): string => (joined ?? rest[++at] ?? '').replace(/^["']|["']$/g, '');
    if (NAME_FLAG.test(flag)) names.push(...value().split('|'));
    else if (TAG_FLAG.test(flag)) tags.push(...value().split(/[, ]/));
    else if (FOLDER_FLAG.test(flag)) dir = moved(dir, value(), folder);
    else if (VALUE_FLAG.test(flag)) value();
    else if (!word.startsWith('-') && joined === undefined) plain.push(word);
  }
  const isPath = (word: string): boolean => /[./\\]/.test(word);
  const title = wordsOf([program, ...plain.filter((word) => !isPath(word))].join(' '));
  const named = PURPOSES.filter(([, pattern]) => title.some((word) => pattern.test(word))).map(([purpose]) => purpose);
  const everySuite = title.some((word) => ALL.test(word));
  const fallback = everySuite ? 'all' : program === 'make' && plain.length === 0 ? 'build' : null;
  const own = wordsOf(program);
  const suites = title.filter(
    (word) =>
      !(own.includes(word) || MERE_WORD.test(word) || ALL.test(word)) &&
      (word === 'e2e' || !PURPOSES.some(([, pattern]) => pattern.test(word))),
  );
  const elsewhere = isAbsolute(dir) ? dir : null;
  const paths = plain.filter(isPath).map((path) => moved(elsewhere ? '' : dir, stemOf(path), folder));
  return {
    purposes: named.length > 0 ? named : fallback ? [program === 'cargo' && !runsOthers ? 'build' : fallback] : [],
    language: LANGUAGES.find(([, pattern]) => pattern.test(program))?.[0] ?? null,
    suites: [...tags, ...suites],
    everySuite: everySuite && runsOthers,
    elsewhere,
    paths: paths.length > 0 ? paths : [elsewhere ? '' : dir],
    names,
  };
}

/** `pkg/...` and `pkg/*.ts` stand for `pkg`. */
function stemOf(path: string): string {
  return path.replace(/(?:^|\/)(?:\.\.\.$|\*.*)/, '') || '.';
}

function wordsOf(name: string): string[] {
  return name
    .replace(/pre-commit/, 'precommit')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

/** Whether a checker's words can be those of this check. */
export function speaksFor(checker: Checker, { checkers, runsOthers, purposes }: CheckScope): boolean {
  if (!runsOthers) return checkers.includes(checker);
  const title = wordsOf(checker.name);
  return PURPOSES.some(([purpose, pattern]) => purposes.includes(purpose) && title.some((word) => pattern.test(word)));
}

/** Whether the two check the same thing, perhaps in different parts of the project. */
function areAlike(wide: CheckScope, narrow: CheckScope): boolean {
  const serves = (purpose: Purpose): boolean =>
    wide.purposes.includes(purpose) ||
    wide.purposes.includes('all') ||
    // `go test` vets what it builds.
    (narrow.command.startsWith('go vet') && wide.purposes.includes('test')) ||
    // Go's tests and linters cannot pass unless the code builds.
    (purpose === 'build' && narrow.language === 'go' && wide.purposes.some((own) => own === 'test' || own === 'lint'));
  const agree = (a: string | null, b: string | null): boolean => a === null || b === null || a === b;
  return (
    narrow.purposes.every(serves) && agree(wide.language, narrow.language) && agree(wide.elsewhere, narrow.elsewhere)
  );
}

/** Whether a run of `wide` does all that `narrow` does. Most pairs differ in what is asked first, which is quick. */
export function covers(wide: CheckScope, narrow: CheckScope): boolean {
  return (
    (wide.names.length === 0 || (narrow.names.length > 0 && holdsAll(wide.names, narrow.names, picksName))) &&
    holdsAll(wide.paths, narrow.paths, holdsPath) &&
    narrow.suites.every((suite) => wide.suites.includes(suite) || (wide.everySuite && suite !== 'e2e')) &&
    areAlike(wide, narrow) &&
    // `go vet` and `golangci-lint` are both linters, and find different things.
    (wide.runsOthers || narrow.runsOthers || wide.checkers.some((row) => narrow.checkers.includes(row))) &&
    // A task such as `test:integration` runs only its suite. A build tag adds one.
    (wide.language === 'go' || wide.suites.every((suite) => isInSuite(narrow, suite)))
  );
}

function holdsAll(
  parts: readonly string[],
  wanted: readonly string[],
  holds: (part: string, one: string) => boolean,
): boolean {
  return wanted.every((one) => parts.some((part) => holds(part, one)));
}

function picksName(pattern: string, name: string): boolean {
  return name.includes(pattern);
}

function holdsPath(part: string, path: string): boolean {
  return part === '' || (path.startsWith(part) && /^(?:$|\/|::)/.test(path.slice(part.length)));
}

function isInSuite({ suites, paths }: CheckScope, suite: string): boolean {
  return suites.includes(suite) || paths.every((path) => wordsOf(path).includes(suite));
}
