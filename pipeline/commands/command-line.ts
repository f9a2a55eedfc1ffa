import { lastSegment } from '../paths/logged-paths.js';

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
export const HERE_DOCUMENT = /<<-? ?(['"]?)(\w+)\1([^\n]*)\n[\s\S]*?(?:\n\t*\2(?=\n|$)|$)/g;
const TOKEN =
  /#[^\n]*|[\d&*]?>>?(?:&\d)?|&&|\|[|&]?|[;&\n]|(?:"(?:\\.|[^"\\])*"|\$'(?:\\.|[^'\\])*'|'[^']*'|\\.|[^\s|;&>()])+/gs;
const SEPARATOR = /^(?:&&|\|[|&]?|[;&\n])$/;
const REDIRECTION = /^[\d&*]?>/;
/** Words that come before the program. */
const PRELUDE =
  /^(?:\w+=.*|sudo|time|env|g?timeout|nice|nohup|exec|do|then|else|(?:el)?if|while|until|[{}!]|\d+[smh]?|-.*)$/s;

/** Commands that change nothing, such as `ls` and `git diff`. */
const ONLY_READS = new RegExp(
  `^(?:${[
    'ls|ll|dir|tree|pwd|cd|pushd|popd|cat|bat|type|head|tail|less|more|nl|wc|stat|file|du|df|diff|sort|uniq|cut|tr|tee|awk|jq',
    'grep|egrep|rg|ag|fd|findstr|which|where|whoami|echo|printf|printenv|date|ps|lsof|sleep|true|clear|for|done|fi|set|read',
    'get-\\w+|select-\\w+|set-location|test-path|write-\\w+',
    'find(?!.* -(?:delete|exec))|sed(?!.* (?:-[a-z]*i|--in-place))',
    'git (?:--no-pager )?(?:status|diff|log|show|blame|grep|ls-files|rev-parse)|docker (?:ps|logs|images)',
    '\\S+ (?:--version|-version|--help)$',
  ].join('|')})(?: |$)`,
  'is',
);

export function readCommandLine(text: string): CommandLine {
  const acting = simpleCommandsOf(text.trim()).filter(({ words, writes }) => writes.length > 0 || !onlyReads(words));
  const { command, directory } = bareLine(text);
  return { command, directory, actions: acting.map(({ words }) => words), masked: acting.at(-1)?.masked ?? false };
}

/** The part of `readCommandLine` that needs only the ends of the line. */
export function bareLine(text: string): Pick<CommandLine, 'command' | 'directory'> {
  const whole = text.trim();
  let command = whole;
  let directory: string | null = null;
  const cd = LEADING_CD.exec(command);
  if (cd) [command, directory] = [command.slice(cd[0].length), unquoted(cd[1] ?? '').replaceAll('\\ ', ' ')];
  for (let length = trailingFilterLength(command); length > 0; length = trailingFilterLength(command)) {
    command = command.slice(0, -length).trimEnd();
  }
  return { command: command || whole, directory };
}

export function onlyReads(words: readonly string[]): boolean {
  return ONLY_READS.test(words.join(' '));
}

function trailingFilterLength(command: string): number {
  return TRAILING_OUTPUT_FILTER.exec(command.slice(-40))?.[0].length ?? 0;
}

/** One program of a line, with its arguments. */
export interface SimpleCommand {
  /** The program's bare name comes first. */
  readonly words: string[];
  /** Its words as they were typed, with their quotes, after any variables and words such as `sudo`. */
  readonly typed: string[];
  /** The files that its output is sent to. */
  readonly writes: string[];
  /** The line can exit with 0 though this one fails. */
  masked: boolean;
}

export function simpleCommandsOf(text: string): SimpleCommand[] {
  const script = text
    .slice(0, COMMAND_CHARACTERS)
    .replace(/\\\r?\n/g, ' ')
    .replace(HERE_DOCUMENT, '$3');
  const commands: (SimpleCommand & { before: string })[] = [];
  let open: (typeof commands)[number] | undefined;
  let typed: string[] = [];
  let previous = '';
  for (const [token] of script.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (SEPARATOR.test(token)) {
      if (open) open.before = token;
      open = undefined;
      typed = [];
    } else if (REDIRECTION.test(previous) && previous.endsWith('>')) {
      if (!/^(?:\/dev\/null|nul|\$null)$/i.test(token)) (open ?? commands.at(-1))?.writes.push(unquoted(token));
    } else if (!REDIRECTION.test(token)) {
      typed.push(token);
      if (open) open.words.push(unquoted(token));
      else if (!PRELUDE.test(token)) {
        open = { words: [programName(unquoted(token))], typed, writes: [], masked: false, before: '' };
        commands.push(open);
      }
    }
    previous = token;
  }
  const options = commands.flatMap(({ words }) => (words[0] === 'set' ? words : [])).join(' ');
  const passesOn = [
    '&&',
    ...(/ -\w*o pipefail/.test(options) ? ['|', '|&'] : []),
    ...(/ -[a-z]*e/.test(options) ? [';', '\n'] : []),
  ];
  let masked = false;
  for (const command of commands.toReversed()) {
    masked ||= command === commands.at(-1) ? command.before === '&' : !passesOn.includes(command.before);
    command.masked = masked;
  }
  return commands;
}

export function programName(word: string): string {
  return lastSegment(word).replace(/\.(?:exe|bat|cmd)$/i, '');
}

function unquoted(word: string): string {
  return word.replace(/^(["'])(.*)\1$/s, '$2');
}
