import { COMMAND_CHARACTERS, programName, simpleCommandsOf } from './command-line.js';

const NAME = /deja-etl/i;
/** In a line that names us: the program, a checkout's script, or a variable that may hold either. */
const PROGRAM = /(?:^|[\\/:])(?:deja-etl(?:@\S*|\.(?:cmd|exe|bat|ps1))?|main\.[jt]s)$|^\$\w*$/i;
/** The commands that can print what sessions hold, if only their titles. */
const READING =
  /^(?:search|list|show|resume|how|fix|blame|why|digest|lessons|recalled|sql|stats|report|forget|mcp|hook-[a-z-]+)$/;
const OTHER = /^(?:run|doctor|import|export|install|uninstall|ui|help|--help|-h|--version|-V)$/;
/** Options can come before the command, and the paths in them can have spaces. */
const WORDS_BEFORE_COMMAND = 12;
const DEFAULT_ARCHIVE = /deja-etl[\\/]+(?:data[\\/]+)?history\.duckdb/i;

/** Programs whose arguments are only text, and those that handle a file without printing its rows. */
const ONLY_MENTIONS =
  /^(?:echo|printf|write-\w+|[ef]?grep|rg|ag|findstr|select-string|sed|git|gh|glab|cat|tee|cd|ls|du|stat|cp|mv|rm|which|where|man|pgrep)$/i;
const SHELL = /^(?:(?:ba|z|da|k|fi)?sh|cmd|pwsh|powershell)$/i;
const INTERPRETER = /^(?:(?:ba|z|da|k|fi|s)?sh|pwsh|powershell|python[\d.]*|node|ruby|perl|duckdb|xargs|iex)$/i;
const SUBSTITUTION = /\$\([^()]*|`[^`]*`/g;
const DEEPEST_SCRIPT = 3;

/**
 * Whether a command line can print what the archive holds. A launcher can be anything, so the program counts wherever
 * it stands, unless it is only mentioned.
 *
 * @param folder Where the line ran. In a checkout, nothing else may name the program.
 */
export function readsArchive(line: string, folder = ''): boolean {
  return (NAME.test(line) || NAME.test(folder)) && runsReader(line, 0);
}

/** The same for a script in any language, or a tool's arguments. */
export function scriptReadsArchive(script: string): boolean {
  return NAME.test(script) && callsReader(script);
}

function runsReader(line: string, depth: number): boolean {
  if (line.length > COMMAND_CHARACTERS || depth > DEEPEST_SCRIPT) return callsReader(line);
  const commands = simpleCommandsOf(line);
  // A script on standard input is in a here-document or an `echo`, which are otherwise only text.
  const isFed = /<<|\|/.test(line) && commands.some(({ words }) => takesScript(words));
  if (isFed && callsReader(line)) return true;
  const expanded = line.includes("<<'") ? commands.flatMap(({ words }) => words).join(' ') : line;
  if (expanded.match(SUBSTITUTION)?.some(callsReader)) return true;
  return commands.some(({ words }) => {
    const [program = '', ...rest] = words;
    if (ONLY_MENTIONS.test(program)) return false;
    const scripts = SHELL.test(program) ? rest.filter((word) => /\s/.test(word)) : [];
    const plain = words.filter((word) => !scripts.includes(word));
    return scripts.some((script) => runsReader(script, depth + 1)) || callsReader(plain.join(' '));
  });
}

function takesScript(words: readonly string[]): boolean {
  return words.some((word) => INTERPRETER.test(programName(word))) && !ONLY_MENTIONS.test(words[0] ?? '');
}

function callsReader(text: string): boolean {
  if (DEFAULT_ARCHIVE.test(text)) return true;
  const words = text.split(/(?:\\?["']|\\\r?\n|[\s`,()[\]{};|&=])+/);
  return words.some((word, at) => {
    if (!PROGRAM.test(word)) return false;
    const next = words[at + 1] ?? '';
    const isNamed = !word.startsWith('$');
    const following = next.startsWith('-') ? words.slice(at + 1, at + WORDS_BEFORE_COMMAND) : [next];
    const command = following.find((one) => READING.test(one) || OTHER.test(one));
    return command === undefined ? isNamed && next.startsWith('$') : READING.test(command);
  });
}
