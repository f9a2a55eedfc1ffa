import { lastSegment, slashed } from '../../pipeline/paths/logged-paths.js';
import { fullPath, tidyPath } from '../sessions/file-match.js';
import type { ToRoot } from '../sessions/project-paths.js';

/** A logged command line, apart from what agents add around it. It is read for comparing, never for running. */
export interface CommandLine {
  /** The line without a leading `cd` and without a trailing `2>&1 | tail`. */
  readonly command: string;
  /** Where the leading `cd` went. */
  readonly directory: string | null;
  /** The words of each program that does something, the program's bare name first. Empty for `ls` or `git diff`. */
  readonly actions: readonly (readonly string[])[];
  /** The line's exit code is not that of its last action, as in `npm test | tail` or `make || true`. */
  readonly masked: boolean;
}

/** What is read of a command. The rest is a script or data. */
export const COMMAND_CHARACTERS = 20_000;

const LEADING_CD =
  /^(?:cd|pushd|Set-Location)[ \t]+(?:(?:\/d|--)[ \t]+)?("[^"]*"|'[^']*'|(?:\\ |[^\s;&|])+)[ \t]*(?:&&|;|\r?\n)\s*(?=\S)/i;
const TRAILING_OUTPUT_FILTER = /(?:2>&1|(?<!\|)\|&? ?(?:(?:tail|head)(?: +(?:-[nc] *)?[-+]?\d+)?|cat))$/;
const HERE_DOCUMENT = /<<-? ?(['"]?)(\w+)\1([^\n]*)\n[\s\S]*?(?:\n\t*\2(?=\n|$)|$)/g;
const TOKEN = /\d?>>?(?:&\d)?|&&|\|\||[|;\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s|;&>()])+/gs;
const ABSOLUTE_PATH = /(?<=^|[\s'"=])(?:[A-Za-z]:)?[\\/][^\s'"`;&|:)]+/g;
const SEPARATOR = /^(?:&&|\|\||[|;\n])$/;
/** Words that come before the program. */
const PRELUDE = /^(?:\w+=.*|sudo|time|env|timeout|nohup|exec|do|then|else|if|[{}!]|\d+[smh]?|-.*)$/s;

/** Commands that change nothing, such as `ls` and `git diff`. */
const ONLY_READS = new RegExp(
  `^(?:${[
    'ls|ll|dir|tree|pwd|cd|pushd|popd|cat|bat|type|head|tail|less|more|nl|wc|stat|file|du|df|diff|sort|uniq|cut|tr|tee|awk|jq',
    'grep|egrep|rg|ag|fd|findstr|which|where|whoami|echo|printf|printenv|date|ps|lsof|sleep|true|clear|for|done|fi|#\\S*',
    'get-\\w+|select-\\w+|set-location|test-path|write-\\w+',
    'find(?!.* -(?:delete|exec))|sed(?!.* (?:-[a-z]*i|--in-place))',
    'git (?:--no-pager )?(?:status|diff|log|show|blame|grep|ls-files|rev-parse)|docker (?:ps|logs|images)',
    '\\S+ (?:--version|-version|--help)$',
  ].join('|')})(?: |$)`,
  'is',
);

export function readCommandLine(text: string): CommandLine {
  const whole = text.trim();
  let command = whole;
  let directory: string | null = null;
  const cd = LEADING_CD.exec(command);
  if (cd) [command, directory] = [command.slice(cd[0].length), unquoted(cd[1] ?? '').replaceAll('\\ ', ' ')];
  for (let length = trailingFilterLength(command); length > 0; length = trailingFilterLength(command)) {
    command = command.slice(0, -length).trimEnd();
  }
  const stages = stagesOf(whole);
  const acting = stages.filter(({ words, writes }) => writes || !ONLY_READS.test(words.join(' ')));
  const last = acting.at(-1);
  const masked = last !== undefined && stages.slice(stages.indexOf(last) + 1).some(({ after }) => after !== '&&');
  return { command: command || whole, directory, actions: acting.map(({ words }) => words), masked };
}

function trailingFilterLength(command: string): number {
  return TRAILING_OUTPUT_FILTER.exec(command.slice(-40))?.[0].length ?? 0;
}

interface SimpleCommand {
  /** The separator before it. */
  readonly after: string;
  readonly words: string[];
  /** Its output goes to a file. */
  writes: boolean;
}

function stagesOf(text: string): SimpleCommand[] {
  const script = text
    .slice(0, COMMAND_CHARACTERS)
    .replace(/\\\r?\n/g, ' ')
    .replace(HERE_DOCUMENT, '$3');
  let stage: SimpleCommand = { after: '', words: [], writes: false };
  const stages = [stage];
  let previous = '';
  for (const [token] of script.matchAll(TOKEN)) {
    if (SEPARATOR.test(token)) {
      stage = { after: previous === '&&' ? previous : token, words: [], writes: false };
      stages.push(stage);
    } else if (/^\d?>>?$/.test(previous)) stage.writes ||= !/^(?:\/dev\/null|nul|\$null)$/i.test(token);
    else if (!/^\d?>/.test(token)) {
      if (stage.words.length > 0) stage.words.push(unquoted(token));
      else if (!PRELUDE.test(token)) stage.words.push(lastSegment(unquoted(token)).replace(/\.(?:exe|bat|cmd)$/i, ''));
    }
    previous = token;
  }
  return stages.filter(({ words }) => words.length > 0);
}

function unquoted(word: string): string {
  return word.replace(/^(["'])(.*)\1$/s, '$2');
}

/** Equal for lines that run the same command in the same folder, with or without a leading `cd` or a trailing `| tail`. */
export function commandKey(line: string, startedIn: string, toRoot: ToRoot = (path) => path): string {
  const { command, directory } = readCommandLine(line);
  return `${tidyPath(toRoot(fullPath(directory ?? '.', { dir: startedIn })))}\n${withRootPaths(command, toRoot)}`;
}

/** The command as it would be typed in the project's root, and not in a worktree. */
export function withRootPaths(command: string, toRoot: ToRoot): string {
  return command.replace(ABSOLUTE_PATH, (path) => slashed(toRoot(path)));
}

/** The longest piece of a command that is the same in every worktree. */
export function partWithoutPaths(command: string): string {
  return command.split(ABSOLUTE_PATH).reduce((longest, part) => (part.length > longest.length ? part : longest));
}
