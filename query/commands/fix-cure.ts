import { type CommandLine, readCommandLine, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import { isInCode } from './code-findings.js';
import { filesIn } from './error-signature.js';
import type { FixAttempt, PlainStep } from './fix-attempts.js';
import { isSameRun, repeatsJob } from './fix-reruns.js';

export interface CureStep extends PlainStep {
  readonly path: string | null;
  readonly diff?: string | null;
}

/** Of more steps than this, none tied to the error, any may have been the cure. */
const MOST_UNTIED = 3;
/** A name in code: in quotes, after `undefined:`, or with a capital or an underscore inside. */
const IDENTIFIER =
  /(?<=['"`]|undefined: )[a-z_][\w.]{2,80}(?=['"`]|$)|(?<![\w/.-])[A-Za-z][a-z\d]{1,40}[A-Z_]\w{1,80}(?![\w/]|\.[a-z]|:)/g;
const TEST_AFFIX = /^test_|(?:_test|[._]spec|\.test|Tests?)(?=\.\w+$)/;
/** Commands that ask a service or git something. They fill the time between an error and its cure. */
const LOOK_UP =
  /^(?:gh \w+ (?:view|list|diff|checks|status)|gh api(?!.* -[fFX])|git (?:branch|remote|reflog|merge-base|ls-tree|ls-remote|cat-file|rev-list|\w+ list)(?!.* (?:-[dDmMu]|add|set-url|--set-upstream-to)\b)|go (?:doc|list|env))\b|\s--help\b/s;

/**
 * The steps of an attempt that most likely cured `error`, a line of its output: the command that worked without the word
 * that the error names, else the edits to what it names, else the few things that were done. None if nothing tells.
 */
export function cureOf<Row extends CureStep>(attempt: FixAttempt<Row>, error: string): Row[] {
  const { remedies, rerun, outcome } = attempt;
  const failed = attempt.error.text;
  const changed = outcome === 'passed' && failed && rerun?.text && !isSameRun(failed, rerun.text) ? rerun : null;
  if (changed && dropsNamedWord(failed ?? '', changed.text ?? '', error)) return [changed];

  const edits = remedies.filter(({ kind }) => kind === 'edit');
  const named = editsNamedBy(error, edits);
  if (named.length > 0 || outcome === 'untested') return named;

  const failedLine = readCommandLine(failed ?? '');
  const done = remedies.filter(
    ({ kind, text }) => kind === 'edit' || !onlyLooks(readCommandLine(text ?? ''), failedLine),
  );
  const isFinding = isInCode(error);
  // A command among edits is mostly a look or a formatter, so the edits lead.
  const cure = [...edits, ...done.filter(({ kind }) => kind !== 'edit'), ...(changed && !isFinding ? [changed] : [])];
  if (cure.length <= MOST_UNTIED) return cure;
  if (isFinding) return edits.length <= MOST_UNTIED ? edits : [];
  if (changed && preparesFirst(failedLine, changed.text ?? '')) return [changed];
  const files = filesIn(error);
  return done.filter(({ text }) => files.some((file) => text?.includes(file)));
}

/** The failed line has a flag or a program that the error names and the line that worked lacks. */
function dropsNamedWord(failed: string, worked: string, error: string): boolean {
  const named = new Set(error.split(/[^\w-]+/));
  const [before = [], after = []] = [failed, worked].map((text) =>
    simpleCommandsOf(text).flatMap(({ words }) =>
      words.filter((word, at) => at === 0 || /^-+\w/.test(word)).map((word) => word.replace(/=.*/s, '')),
    ),
  );
  return !isInCode(error) && before.some((word) => named.has(word) && !after.includes(word));
}

/** The line that worked does something else first, and then what the failed one began with. */
function preparesFirst(failed: CommandLine, worked: string): boolean {
  const start = failed.actions[0]?.join(' ');
  return readCommandLine(worked).actions.findIndex((words) => words.join(' ') === start) > 0;
}

/** The edits of the files that the error names, narrowed to its line or its names. Else any that change those names. */
function editsNamedBy<Row extends CureStep>(error: string, edits: readonly Row[]): Row[] {
  // A test's file stands for the file that it tests, too.
  const subjectOf = (file: string): string => file.replace(TEST_AFFIX, '');
  const files = filesIn(error).flatMap((file) => [file, subjectOf(file)]);
  const inFiles = edits.filter(({ path }) => files.includes(lastSegment(path ?? '')));
  const names = error.match(IDENTIFIER) ?? [];
  const changesName = ({ diff }: Row): boolean =>
    (diff?.match(/^[-+](?![-+]{2} ).*/gm) ?? []).some((line) => names.some((name) => line.includes(name)));
  const [, file, line] = /([\w.@-]{1,200}\.\w+)[:(](\d+)/.exec(error) ?? [];
  const atLine = inFiles.filter(
    ({ path, diff }) => lastSegment(path ?? '') === file && coversLine(diff ?? '', Number(line)),
  );
  // A test fails at its assertion and is mended anywhere, so there the line tells nothing.
  const placed = TEST_AFFIX.test(file ?? '') && !/\.\w+[:(]\d+[:,]\d/.test(error) ? [] : atLine;
  const changing = inFiles.filter(changesName);
  const closest = inFiles.filter((edit) => placed.includes(edit) || changing.includes(edit));
  return [closest, inFiles, edits.filter(changesName)].find(({ length }) => length > 0) ?? [];
}

function coversLine(diff: string, line: number): boolean {
  return [...diff.matchAll(/^@@ -(\d+),(\d+)/gm)].some(
    ([, start, count]) => line >= Number(start) && line < Number(start) + Number(count),
  );
}

/** Running the failed job again, as with `| grep`, is one more look at the error. */
function onlyLooks(line: CommandLine, failed: CommandLine): boolean {
  return line.actions.every((words) => LOOK_UP.test(words.join(' '))) || repeatsJob(failed, line);
}
