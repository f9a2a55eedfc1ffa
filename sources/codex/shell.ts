import { join as shellLine } from 'shlex';
import type { Item } from '../../pipeline/model.js';
import { refusalIn } from '../../pipeline/refusals.js';
import { type ActionResult, type Ending, statedEnding } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { textParts } from '../decoders/content-text.js';
import { insideTag, pathOfUrl } from '../decoders/prompt-text.js';
import { exitCodeOf, type Fields, fieldsOf, joined, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { resolved } from './edits.js';

/** What a shell tool told the model. */
export interface ShellOutput {
  readonly output: string;
  readonly exitCode: number | null;
  /** Set while the process runs on: later `write_stdin` calls name it, and get the rest. */
  readonly processId: string | null;
}

const SHELL = /(?:^|[\\/])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-l?c|-command|\/c)$/i;
/** Lines such as `Wall time: 0.1 seconds`, up to the line `Output:`. */
const HEADER = /^((?:[A-Z][^\n]{0,200}\n){1,8}?)Output:(?:\n|$)/;
/** Where those lines start, in versions that first repeat the command. */
const AFTER_ECHO = /\n(?=(?:Chunk ID: \S+\n)?Wall time: )/;
/** A command that ran until the sandbox denied it something is told as an error, with its result in Rust's notation. */
const SANDBOXED = /^(?:exec_command failed|execution error|failed in sandbox)/;
const SANDBOXED_CODE = /(?:ExecToolCallOutput \{ exit_code|exec error, exit code): (-?\d+)/;
const SANDBOXED_OUTPUT = /^aggregated_output: StreamOutput \{ text: (\\?)"(.*)\1", truncated_after_lines/s;
const RUST_ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|(.))/g;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', 0: '\0' };
const NOT_STARTED = /^(?:exec_command failed|execution error: |rejected\b)/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)/m;
const STILL_RUNNING = /^Process running with session ID (\S+)/m;
/** What Codex puts before an output that it cut. */
const CUT_NOTE = /^(?:Warning: truncated output \(original token count: \d+\)\n)?Total output lines: \d+\n\n/;
const CUT = /…\d+ (?:tokens|chars) truncated…|\[\.\.\. omitted \d+ of \d+ lines \.\.\.\]/;

/** The line that was run, without the `bash -lc` around it. */
export function commandLine(command: unknown): string | null {
  if (!Array.isArray(command)) return textOf(command);
  const words = textParts(command);
  const isScript = words.length >= 3 && SHELL.test(words[0] ?? '') && SCRIPT_FLAG.test(words.at(-2) ?? '');
  return isScript ? (words.at(-1) ?? null) : shellLine(words);
}

/** Reads each form: header lines and then the text, JSON, or a sandbox's error. Any other text stays whole. */
export function shellOutput(text: string, command: string | null = null): ShellOutput {
  const json = fieldsOf(text.startsWith('{') ? parseRecord(text) : null);
  if (typeof json.output === 'string') {
    return { output: json.output, exitCode: exitCodeOf(fieldsOf(json.metadata).exit_code), processId: null };
  }
  if (SANDBOXED.test(text)) return sandboxedOutput(text);
  const told = withoutEcho(text, command);
  const [whole = '', header = ''] = HEADER.exec(told) ?? [];
  return {
    output: told.slice(whole.length).replace(CUT_NOTE, ''),
    exitCode: exitCodeOf(EXIT_CODE.exec(header)?.[1]),
    processId: STILL_RUNNING.exec(header)?.[1] ?? null,
  };
}

/** The echo is quoted anew, but has the command's lines. They are passed over, since they may look like a header. */
function withoutEcho(text: string, command: string | null): string {
  if (!text.startsWith('Command: ')) return text;
  const lastLine = text.split('\n', command?.split('\n').length ?? 1).join('\n').length;
  const [from = 0] = [lastLine, 0].filter((at) => AFTER_ECHO.test(text.slice(at)));
  return text.slice(from + text.slice(from).search(AFTER_ECHO) + 1);
}

function sandboxedOutput(text: string): ShellOutput {
  const exitCode = exitCodeOf(SANDBOXED_CODE.exec(text)?.[1]);
  const start = text.indexOf('aggregated_output: ');
  const [, quotedTwice, quoted] = (start >= 0 && SANDBOXED_OUTPUT.exec(text.slice(start))) || [];
  if (quoted === undefined) return { output: text, exitCode, processId: null };
  return { output: unescaped(quotedTwice ? unescaped(quoted) : quoted), exitCode, processId: null };
}

function unescaped(text: string): string {
  return text.replace(RUST_ESCAPE, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPED[letter] ?? letter),
  );
}

export function isCut(output: string): boolean {
  return CUT.test(output);
}

export function commandResult({ output, exitCode, processId }: ShellOutput, truncated = isCut(output)): ActionResult {
  const ending = processId === null ? endingOf(exitCode, output) : 'running';
  return { ending, output, exitCode, truncated };
}

/** Codex's reason for running nothing takes the place of the output. An item then has the code -1. */
function endingOf(exitCode: number | null, output: string): Ending {
  if (exitCode !== null && exitCode !== -1) return exitCode === 0 ? 'done' : 'failed';
  const cause = refusalIn(output)?.cause;
  if (cause === 'stopped' || output === 'aborted') return 'cancelled';
  if (cause || NOT_STARTED.test(output)) return 'refused';
  return exitCode === null ? 'unstated' : 'failed';
}

/** A command from its `CommandExecution` item or `exec_command_end` event, and a view of each file that it read. */
export function executionItems(execution: Fields): Item[] {
  const { aggregated_output, stdout, stderr, formatted_output } = execution;
  const output = textOf(aggregated_output) || (joined(stdout, stderr) ?? textOf(formatted_output) ?? '');
  const exitCode = exitCodeOf(execution.exit_code);
  const ran = commandResult({ output, exitCode, processId: null });
  const stated = statedEnding(execution.status);
  const byExitCode = nonBlankOf(execution.status) === null || (exitCode && ['done', 'failed'].includes(stated.ending));
  const ended = byExitCode ? { ending: ran.ending } : stated;
  const views = listOf(execution.parsed_cmd).flatMap((part) => {
    const path = fieldsOf(part).type === 'read' ? nonBlankOf(fieldsOf(part).path) : null;
    return callItems({ type: 'read', path: path && resolved(path, folderOf(execution)) }, ended);
  });
  const run = { command: commandLine(execution.command), byPerson: execution.source === 'user_shell' };
  return [...callItems({ type: 'run', ...run }, { ...ran, ...ended }), ...views];
}

/** An item gives it as a `file:` URL. */
export function folderOf(execution: Fields): string | null {
  const cwd = nonBlankOf(execution.cwd);
  return cwd && (pathOfUrl(cwd) ?? cwd);
}

/** A command that the person ran with `!`, from the message that tells the model of it. */
export function personsCommand(message: string): Item[] | null {
  const [, command, rest = ''] = /^\s*<user_shell_command>\s*<command>(.*?)<\/command>(.*)/s.exec(message) ?? [];
  if (command === undefined) return null;
  const told = shellOutput(insideTag(rest, 'result')?.replace(/^\n|\n$/g, '') ?? '');
  return callItems({ type: 'run', command: command.trim(), byPerson: true }, commandResult(told));
}
