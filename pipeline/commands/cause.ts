import { CHECKERS, says, statementsOf } from './checkers.js';
import type { OutputLine } from './output-lines.js';

const ERROR_WORDS =
  /error|exception|panic|fatal|\berr\b|^\s*e:? |cannot|can't|could ?n[o']t|unable|\bnot? |denied|refused|invalid|unresolved|undefined|unknown|missing|timed out|fault|conflict|expected/i;
/** Stack frames, and what build tools say after any failure. */
const BOILERPLATE =
  /^\s*(?:at \S+(?: ?\(.*\)|:\d+.*)\s*$|File ".*", line|\S+\.go:\d+ \+0x|\.\.\. \d+ more|Traceback \(|[$>] (?:Task|Run with|Get more))|what went wrong|build failed with|execution failed for task|there (?:were|are) (?:failing tests|test failures)|complete log of this run|for more (?:information|details)|see the (?:report|full stack)|re-run maven|compilation (?:error|failed)|could not compile|ELIFECYCLE|error during collection/i;

/** How much a line tells about an error. */
export const RANK = { boilerplate: 0, plain: 1, failure: 2, error: 3 } as const;

export function errorRank(line: string): number {
  if (BOILERPLATE.test(line)) return RANK.boilerplate;
  if (ERROR_WORDS.test(line) && !WARNING.test(line)) return RANK.error;
  return /fail/i.test(line) ? RANK.failure : RANK.plain;
}

const RUNNERS = CHECKERS.filter(({ runsOthers }) => !runsOthers);
const WARNING = /^\s*warn|\bwarning:/i;
const CAUSE_CHARACTERS = 300;
const LAST_SHOWN = 3;

/** Lines that may sound like an error and are none: passing tests, quoted source, hints, and the echo of a command. */
const ASIDE =
  /^\s*(?:\(pass\)|\(skip\)|[✓✔√]|ok\s|PASS\b|--- (?:PASS|SKIP)|=== [A-Z]+ |>? ?\d+ +[|│]|\d+[:-]\s|\$ |> \S+@|(?:hint|help|note|usage):|Error Trace:|Exit code \d+$|\[?(?:INFO|DEBUG)\b|\W*$|Checked \d+ files? in |\[ERROR\](?:$| +(?:Please refer to|See |After correcting|mvn <))|\?\s.*\[no test files\]|\{"level":"(?:info|debug)"|--?\w[\w-]*(?:, --[\w-]+)?(?: \w+)? {2})| PASSED\b|\b0 (?:errors?|fail|issues)|\bnpm (?:warn|notice)|\bWARN(?:ING)?\b/;

/** The shapes in which programs name a cause, the most telling first. */
const DIAGNOSTICS: readonly RegExp[] = [
  // A compiler's or linter's finding, with its place.
  /^(?:\[ERROR\] |e: |vet: )\S+\.\w+:\[?\d|^\S+\.go:\d+:\d+: |^\S+[:(]\d+[\d:,)]* ?[:-] (?:fatal )?error\b|^\S+:\d+:\d+: (?:[CWEF]: |[A-Z]+\d+ )|^\S+:\d+:\d+ (?:lint|assist)\/|^\s+\d+:\d+ +error |^error\[E\d+\]|undefined reference to|^\S+ (?:format|parse) ━|^\[ERROR\] {3}\S+:\d+\S* /,
  /^panic: |^fatal error: |^package \S+(?:: build constraints exclude| is not in )|^named files must be |^CONFLICT \(|^ ! \[(?:remote )?rejected\]|^(?:FAILED|ERROR) \S+ - |^E {3,}\S|^thread '.*panicked at |^\S+:\d+:in .* \([A-Z][\w:]+\)$/,
  // An exception, or a message under an error's label.
  /^\s*(?:Caused by: |Uncaught |Exception in thread "[^"]*" )?(?:[\w$]+(?:\.|::))*\w*(?:Error|Exception|Failure)(?: \[\w+\])?: +\S|^\s*(?:error|fatal|ERROR|FATAL|(?:PHP )?(?:Fatal|Parse) error): +\S|^[\w.-]+: (?:error|fatal): |^assertion\b.*failed|^Failed asserting |^\s*Failure\/Error: |^[\w./()-]+(?::\w+| line \d+|: line \d+)*: .*(?:command not found|[Nn]o such file or directory|[Pp]ermission denied|[Oo]peration not permitted)/,
];

/** A line that only announces the message below it. */
const LEADS_ON = /(?:unexpected error|panicked at \S+):$/;

/** A Go test's own words. They are printed for tests that pass too. */
const TEST_LOG = /\s\w+_test\.go:\d+: +\S|^panic: |^\s+Error:\s+\S/;
const ASSERTION = /\b(?:want|got)\b|^panic: |^\s+Error:/;
const COMPLAINT = /\b(?:should|expected|unexpected|failed|error)\b/i;
/** A line that names the Go test that speaks next, or ends a package. */
const GO_TEST_BORDER = /^\s*(?:===|---) (RUN|CONT|NAME|PAUSE|FAIL:|PASS:|SKIP:) +(\S+)|^(?:FAIL|PASS|ok)(?:\s|$)/;

/** Lines that tell how a run began or how long it took, or are a Go stack frame. */
const PROGRESS =
  /^(?:bun test v\d|(?:Finished|Done) in \d|Ran \d+ tests? |\S+ has version \d|panic\(\{|exit status \d+$|\s*\^+$)|^\s+\S+\.go:\d+$/;
/** A sentence that introduces a list of what is wrong. */
const LIST_HEAD = /^The following .*:$/;

/**
 * The line of a failed command's output that best names the cause: a diagnostic, else the name of a test that failed,
 * else what sounds most like an error. A closing line that only counts or passes on failures comes last.
 *
 * @param onlyShows The command prints files or matches, so most of its output is no message.
 */
export function causeIn(lines: readonly OutputLine[], onlyShows = false): string | null {
  const { fails, reports } = statementsOf(CHECKERS);
  const telling = lines.filter(({ bare }) => !ASIDE.test(bare) && !PROGRESS.test(bare));
  const verdicts = telling.filter((line) => says(fails, line));
  const closing = new Set(verdicts);
  const open = telling.filter((line) => !closing.has(line) && !BOILERPLATE.test(line.bare));
  // What follows the last verdict is of the line's next program.
  const end = telling.findLastIndex((line) => closing.has(line));
  const early = new Set(end < 0 ? telling : telling.slice(0, end));
  const prose = open.filter((line) => early.has(line) && !QUOTED_CODE.test(line.bare));
  const leading = telling.findLastIndex((line) => closing.has(line) && line.bare.endsWith(':'));
  const runnerFails = statementsOf(RUNNERS).fails;
  const ownVerdicts = verdicts.filter((line) => says(runnerFails, line));
  const cause =
    goTestCause(lines) ??
    diagnosticIn(open) ??
    open.find((line) => says(reports, line)) ??
    (onlyShows ? undefined : open.find(({ bare }) => LIST_HEAD.test(bare))) ??
    // A program that answers with its usage was called wrongly. The rest is its manual.
    (!onlyShows && /^usage: /i.test(lines[0]?.bare ?? '') ? lines[0] : undefined) ??
    // A verdict that ends in a colon leads to the cause.
    telling.find((line, at) => at > 0 && at === leading + 1 && !closing.has(line)) ??
    (onlyShows ? prose.slice(-LAST_SHOWN) : prose).findLast(({ bare }) => errorRank(bare) === RANK.error) ??
    (onlyShows ? undefined : prose.findLast(({ bare }) => errorRank(bare) === RANK.failure)) ??
    // Of a runner's verdicts, one that names what failed says more than the bare word.
    ownVerdicts.find(({ bare }) => /\s/.test(bare)) ??
    ownVerdicts[0] ??
    (onlyShows && lines.length > LAST_SHOWN ? undefined : (prose.at(-1) ?? verdicts[0] ?? telling.at(-1)));
  if (!cause) return null;
  const next = LEADS_ON.test(cause.bare) ? lines[lines.indexOf(cause) + 1] : undefined;
  const { bare, text: whole } = next?.bare ? next : cause;
  const text = (bare.includes(' ') ? bare : whole).split(' ━', 1).join().trim();
  return text.length > CAUSE_CHARACTERS ? `${text.slice(0, CAUSE_CHARACTERS - 1).toWellFormed()}…` : text;
}

/** A line of a diff, a match of `grep -n`, or a statement. */
const QUOTED_CODE =
  /^[+-]\s|^[^\s:]+:\d+:(?![ \d])|^[^\s:]+:\d+: {2}|[{(;,]\s*$|^\s+\w+\.\w+\(.*\)$|^\s*(?:\/\/|return |if |import )/;

/** The lines that have the shape of a diagnostic, in the order of the log. */
export function diagnosticsIn(lines: readonly OutputLine[]): OutputLine[] {
  return lines.filter((line) => !BOILERPLATE.test(line.bare) && DIAGNOSTICS.some((shape) => hasShape(line, shape)));
}

function hasShape({ text, bare }: OutputLine, shape: RegExp): boolean {
  return (shape.test(text) || shape.test(bare)) && !WARNING.test(bare);
}

function diagnosticIn(lines: readonly OutputLine[]): OutputLine | undefined {
  // Python prints a chain of exceptions with the one that ended it last.
  const isTraceback = lines.some(
    ({ bare }) => bare.startsWith('During handling of') || bare.startsWith('The above exc'),
  );
  for (const shape of DIAGNOSTICS) {
    const fits = (line: OutputLine): boolean => hasShape(line, shape);
    const found = isTraceback ? lines.findLast(fits) : lines.find(fits);
    if (found) return found;
  }
  return undefined;
}

/** The first complaint of a Go test that failed, else its other words, else its name. */
function goTestCause(lines: readonly OutputLine[]): OutputLine | undefined {
  const failures = lines.filter(({ bare }) => /^\s*--- FAIL: /.test(bare));
  if (failures.length === 0) return undefined;
  const spoken = goTestWords(lines);
  const tests = failures.map(({ bare }) => spoken.get(GO_TEST_BORDER.exec(bare)?.[2] ?? '') ?? []);
  const first = (said: readonly OutputLine[], words: RegExp) => said.find((line) => words.test(unbracketed(line)));
  for (const said of tests) {
    const cause = first(said, ASSERTION) ?? first(said, COMPLAINT);
    if (cause) return testifyMessage(cause, lines) ?? cause;
  }
  const said = tests.find(({ length }) => length > 0) ?? [];
  return said.find((line) => errorRank(unbracketed(line)) > RANK.plain) ?? said.at(-1) ?? failures[0];
}

/** The words of each Go test. They follow the line that names it: its start with `-v`, else its result. */
function goTestWords(lines: readonly OutputLine[]): Map<string, OutputLine[]> {
  const spoken = new Map<string, OutputLine[]>();
  let said: OutputLine[] = [];
  // Where `tail` or `grep` took a test's start away, its words are those before its result.
  let isOwned = false;
  for (const line of lines) {
    const [border, mark, name] = GO_TEST_BORDER.exec(line.bare) ?? [];
    if (border === undefined) {
      if (TEST_LOG.test(line.bare)) said.push(line);
      continue;
    }
    const unowned = mark === 'FAIL:' && !isOwned ? said : [];
    isOwned = name !== undefined && mark !== 'PASS:' && mark !== 'SKIP:';
    said = (isOwned && spoken.get(name ?? '')) || unowned;
    if (isOwned) spoken.set(name ?? '', said);
  }
  return spoken;
}

/** What stands in brackets does not count: a test that logs its steps explains them there. */
function unbracketed({ bare }: OutputLine): string {
  return bare.replace(/ \([^()]*\)/g, '');
}

/** Testify's words for an assertion, such as `Should be true`, tell less than the message that the test gave it. */
function testifyMessage(cause: OutputLine, lines: readonly OutputLine[]): OutputLine | undefined {
  if (!/^\s+Error: +\s*(?:Should|Not equal|Expected)/.test(cause.bare)) return undefined;
  const next = lines
    .slice(lines.indexOf(cause) + 1)
    .find(({ bare }) => /^\s+(?:Messages|Error Trace):|^\s*(?:===|--- [A-Z]+:) /.test(bare));
  return next && /^\s+Messages:/.test(next.bare) ? next : undefined;
}
