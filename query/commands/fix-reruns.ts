import { checksRunBy } from '../../pipeline/commands/checks-run.js';
import { type CommandLine, readCommandLine, simpleCommandsOf } from '../../pipeline/commands/command-line.js';

/** Programs that only start another one, which is the one that counts: `uv run pytest` is `pytest`. */
const RUNNER = /^(?:(?:uv|poetry|pipenv|bundle|pnpm) (?:run|exec)|npx|python[\d.]* -m|py -m|bash|sh) (?:\.\/)?/;
/** With one of these, a program succeeds without doing its job. */
const NO_ATTEMPT = /^--(?:abort|help)$/;
/** A corrected command shares at least this much of its words with the one that failed. */
const LEAST_OVERLAP = 0.6;

/** The line tries again what the failed one did last. */
export function repeatsJob({ actions, command }: CommandLine, line: CommandLine): boolean {
  const failed = actions.at(-1);
  if (!failed) return command !== '' && command === line.command;
  return line.actions.some((action) => isAttempt(action) && sameJob(failed, action));
}

/** The same program and subcommand with mostly the same words, as when a flag or an address is put right. */
export function isCorrection(failed: string, worked: string): boolean {
  const [before, after] = [mainProgramOf(failed), mainProgramOf(worked)];
  if (!before || !after || !isAttempt(after) || isSameRun(failed, worked)) return false;
  if (jobOf(before).slice(0, 2).join() !== jobOf(after).slice(0, 2).join()) return false;
  // A check of other files that passes says nothing about the ones that failed.
  if (checksRunBy(failed).length > 0) return false;
  // With the same flags it is the same request, whatever message it carries.
  const hasSameFlags = flagsOf(before) === flagsOf(after);
  const compared = (words: readonly string[]) =>
    partsOf(hasSameFlags ? words.filter((word) => !/\s/.test(word)) : words);
  const [old, mended] = [compared(before), compared(after)];
  const shared = [...old].filter((part) => mended.has(part)).length;
  return (2 * shared) / (old.size + mended.size) >= LEAST_OVERLAP;
}

/** The two lines differ at most in how their output is cut down. */
export function isSameRun(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => {
    const { command, directory } = readCommandLine(text);
    return `${directory} ${command.split(/ 2>&1| \| (?:grep|rg|head|tail)\b/, 1)}`;
  });
  return a === b;
}

function mainProgramOf(text: string): readonly string[] | undefined {
  const { actions, command } = readCommandLine(text);
  return actions.at(-1) ?? simpleCommandsOf(command)[0]?.words;
}

function flagsOf(words: readonly string[]): string {
  return words.filter((word) => /^-\S+$/.test(word)).join();
}

function partsOf(words: readonly string[]): Set<string> {
  return new Set(words.join(' ').match(/[\p{L}\d][\p{L}\d-]*/gu));
}

function isAttempt(words: readonly string[]): boolean {
  return !words.some((word) => NO_ATTEMPT.test(word));
}

/** Flags aside, one is the other with more arguments: `gradlew test` and `gradlew clean test --info`. */
function sameJob(first: readonly string[], second: readonly string[]): boolean {
  const [shorter = [], longer = []] = [first, second].map(jobOf).sort((a, b) => a.length - b.length);
  const [[program, ...few], [other, ...many]] = [shorter, longer];
  // `pytest` covers `pytest tests/a.py`, but `make` is not `make clean`.
  const alike =
    few.length > 0 ? few.every((word) => many.includes(word)) : many.every((word) => /[./\\]|^\d+$/.test(word));
  return program === other && alike;
}

function jobOf(action: readonly string[]): string[] {
  const [program = '', ...rest] = action.join(' ').replace(RUNNER, '').split(' ');
  return [program.replace(/(?<=^gradle|^mvn)w$|[\d.]+$/, ''), ...rest.filter((word) => !/^-./.test(word))];
}
