import { CHECKERS, type Checker } from './checkers.js';
import { onlyReads, programName, type SimpleCommand, simpleCommandsOf } from './command-line.js';

/** A program of a command line that checks something. */
export interface Check {
  readonly command: string;
  /** The rows that name it. */
  readonly checkers: readonly Checker[];
  /** It is a task or a script, which may run any checker. */
  readonly runsOthers: boolean;
  /** The line can exit with 0 though it fails. */
  readonly masked: boolean;
}

/** Programs that start the one that a later word names. */
const LAUNCHER =
  /^(?:p?npx|bunx|uvx|xargs|ssh|wsl|cmd|pwsh|powershell|(?:ba|z|da)?sh|py(?:thon[\d.]*)?|php|ruby|node|tsx|bun|pnpm|yarn|dotenv|cross-env|xvfb-run|stdbuf|command|caffeinate|coverage|nyc|c8|sail|ddev|nix|nix-shell|rtk|go tool|\S+ (?:\S+ ){0,5}?(?:run|exec|x|dlx))(?: |$)/;
/** A task or a script that prints what was logged. */
const SHOWING = /(?:^|[ :_-])(?:logs?|show|view|tail|report|status|history)(?:$|[ :_.-])/;
const LOG_FILE = /\.(?:log|out|output|txt)$/;
const SHOWS_LOG =
  /^(?:gh (?:run|api|pr checks)|glab ci|(?:docker|kubectl|podman)\S* (?:compose )?logs|journalctl|tmux capture-pane)\b/;
const DEEPEST_SCRIPT = 3;

/** The checks of a line, in order. None if it also prints a log from elsewhere, whose words could not be told from theirs. */
export function checksRunBy(line: string): Check[] {
  const commands = simpleCommandsOf(line);
  return showsOtherLog(commands) ? [] : commands.flatMap(({ words, masked }) => checksOf(words, masked, 0));
}

function showsOtherLog(commands: readonly SimpleCommand[]): boolean {
  const written = commands.flatMap(({ words, writes }) => (/^tee/i.test(words[0] ?? '') ? words : writes));
  const own = new Set(written.map(programName));
  return commands.some(
    ({ words }) =>
      SHOWS_LOG.test(words.join(' ')) ||
      (/^(?:cat|tail|head|e?grep|rg|sed|awk|type)$/.test(words[0] ?? '') &&
        words.some((word) => LOG_FILE.test(word) && !own.has(programName(word)))),
  );
}

function checksOf(words: readonly string[], masked: boolean, depth: number): Check[] {
  if (onlyReads(words)) return [];
  const direct = checkOf(words, masked);
  if (direct) return [direct];
  if (!LAUNCHER.test(words.slice(0, 8).join(' '))) return [];
  for (const [at, word] of words.slice(0, 30).entries()) {
    if (at === 0 || word.startsWith('-')) continue;
    if (/\s/.test(word)) {
      // A quoted script is a shell's only where a shell reads it, and not `python -c`.
      const isShell = words
        .slice(0, at)
        .some((name) => /^(?:(?:ba|z|da|s)?sh|cmd|pwsh|powershell|nix-shell)$/.test(programName(name)));
      const inner = isShell && depth < DEEPEST_SCRIPT ? simpleCommandsOf(word) : [];
      const checks = inner.flatMap((command) => checksOf(command.words, masked || command.masked, depth + 1));
      if (inner.length > 0) return showsOtherLog(inner) ? [] : checks;
      continue;
    }
    const rest = [programName(word), ...words.slice(at + 1)];
    if (onlyReads(rest)) return [];
    const check = checkOf(rest, masked);
    if (check) return [check];
  }
  return [];
}

function checkOf(words: readonly string[], masked: boolean): Check | null {
  const [name = ''] = words;
  const command = words.join(' ');
  const start = words.slice(0, 12).join(' ');
  const checkers = CHECKERS.filter((checker) => checker.command.test(start));
  if (checkers.length === 0) return null;
  // `bun test` is a test runner, and `bun lint` a task.
  const isTask = checkers.every(({ runsOthers }) => runsOthers);
  const named = words.slice(0, name === 'git' ? 1 : 3).filter((word) => !word.startsWith('-'));
  return isTask && SHOWING.test(named.join(' ')) ? null : { command, checkers, runsOthers: isTask, masked };
}
