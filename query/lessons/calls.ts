import { checksRunBy } from '../../pipeline/commands/checks-run.js';
import { bareLine, onlyReads, programName, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { withEllipsis } from '../../pipeline/text/ellipsis.js';

/** One program of a command line, in a form that can be compared between sessions. */
export interface Call {
  /** The program as it was typed, and its subcommands: `gh pr diff`. */
  readonly program: string;
  /** Its arguments, without the numbers and the prose of one occasion. */
  readonly args: readonly string[];
  /** What says how it runs, and not on what: flags, the names of variables, and `cd folder`. */
  readonly settings: readonly string[];
  readonly onlyReads: boolean;
  /** It is a test, a build or a linter, which fails when the code is wrong. */
  readonly isCheck: boolean;
  /** The line can exit with 0 though this call fails. */
  readonly masked: boolean;
  /** As it was typed, but for long quoted text. */
  readonly text: string;
}

const SUBCOMMAND = /^[a-z][a-z:_-]*$/;
const MOST_SUBCOMMANDS = 2;
const FLAG = /^--?[A-Za-z]/;
const VARIABLE = /^\w+(?==)/;
const NUMBER = /\b(?:\d+|(?=[a-f]{0,39}\d)[\da-f]{7,40})\b/g;
const LONGEST_QUOTE = 60;
const LONGEST_TEXT = 400;
export const PROSE = '…';

/** @param folder Where the line was started. */
export function callsOf(line: string, folder: string | null): Call[] {
  const { command, directory } = bareLine(line);
  const inside = directory !== null && folder !== null && isAbsolute(directory) ? below(folder, directory) : directory;
  const cd = inside && inside !== '.' ? [`cd ${/\s/.test(inside) ? JSON.stringify(inside) : inside}`] : [];
  const commands = simpleCommandsOf(line).slice(directory === null ? 0 : 1);
  // An unquoted `$(…)` is read as several words, which cannot be put together again.
  const isSplit = commands.some(({ typed }) => typed.some((word) => word.endsWith('$')));
  return commands.map(({ words, typed, masked }) => {
    const start = typed.length - words.length;
    const rest = words.slice(1);
    const end = rest.findIndex((word, at) => at >= MOST_SUBCOMMANDS || !SUBCOMMAND.test(word));
    const reads = onlyReads(words);
    // After `grep` or `cat`, a plain word is a pattern or a file.
    const subcommands = onlyReads(words.slice(0, 1)) ? [] : rest.slice(0, end < 0 ? rest.length : end);
    const args = rest.slice(subcommands.length).flatMap(generalised);
    const variables = typed.slice(0, start).flatMap((word) => VARIABLE.exec(word)?.[0] ?? []);
    const sudo = typed.slice(0, start).filter((word) => word === 'sudo');
    return {
      program: [typed[start], ...subcommands].join(' '),
      args,
      settings: [...cd, ...sudo, ...variables, ...args.filter(isFlag)],
      masked,
      onlyReads: reads,
      isCheck: !reads && checksRunBy(typed.join(' ')).length > 0,
      text: withEllipsis(
        [...cd, isSplit ? command : typed.map(shortened).join(' ')].join(' && '),
        LONGEST_TEXT,
      ).toWellFormed(),
    };
  });
}

export function isFlag(word: string): boolean {
  return FLAG.test(word);
}

/** Equal for calls that differ only in their numbers and prose. */
export function shapeOf({ program, args, settings }: Call): string {
  return [program, ...args, ...settings].join('\n');
}

/** From 0 to 1: the share of their words that two calls have in common. Each part of a path or a URL is a word. */
export function likeness(first: Call, second: Call): number {
  const [some, others] = [partsOf(first), partsOf(second)];
  const shared = [...some].filter((part) => others.has(part)).length;
  return shared / (some.size + others.size - shared);
}

/** The program's bare name. */
export function nameOf({ program }: Call): string {
  return programName(program.split(' ', 1).join());
}

function partsOf(call: Call): Set<string> {
  return new Set([
    ...nameOf(call).split('-'),
    ...call.program.split(' ').slice(1),
    ...call.args.flatMap((arg) => arg.split('/')),
  ]);
}

function generalised(word: string): string[] {
  const equals = isFlag(word) ? word.indexOf('=') : -1;
  const parts = equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
  return parts.map((part) => (/\s|["']/.test(part) ? PROSE : isFlag(part) ? part : part.replace(NUMBER, 'N')));
}

function shortened(word: string): string {
  const quote = word.search(/\$?["']/);
  const isLong = quote >= 0 && /\s/.test(word) && (word.length > LONGEST_QUOTE || word.includes('\n'));
  return isLong ? `${word.slice(0, quote)}"${PROSE}"` : word;
}
