import { join as shellLine } from 'shlex';
import type { Item } from '../../pipeline/model.js';
import { type ActionResult, statedEnding } from '../calls/action.js';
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
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)/m;
const STILL_RUNNING = /^Process running with session ID (\S+)/m;
const CUT = /…\d+ (?:tokens|chars) truncated…|\[\.\.\. omitted \d+ of \d+ lines \.\.\.\]/;

/** The line that was run, without the `bash -lc` around it. */
export function commandLine(command: unknown): string | null {
  if (!Array.isArray(command)) return textOf(command);
  const words = textParts(command);
  const isScript = words.length >= 3 && SHELL.test(words[0] ?? '') && SCRIPT_FLAG.test(words.at(-2) ?? '');
  return isScript ? (words.at(-1) ?? null) : shellLine(words);
}

/** Reads both forms: header lines and then the text, or JSON. Anything else is Codex's reason for running nothing. */
export function shellOutput(text: string): ShellOutput {
  const json = fieldsOf(text.startsWith('{') ? parseRecord(text) : null);
  if (typeof json.output === 'string') {
    return { output: json.output, exitCode: exitCodeOf(fieldsOf(json.metadata).exit_code), processId: null };
  }
  const [whole = '', header = ''] = HEADER.exec(text) ?? [];
  return {
    output: text.slice(whole.length),
    exitCode: exitCodeOf(EXIT_CODE.exec(header)?.[1]),
    processId: STILL_RUNNING.exec(header)?.[1] ?? null,
  };
}

export function commandResult({ output, exitCode, processId }: ShellOutput): ActionResult {
  const ended = exitCode === 0 ? 'done' : 'failed';
  return { ending: processId === null ? ended : 'running', output, exitCode, truncated: CUT.test(output) };
}

/** A command from its `CommandExecution` item or `exec_command_end` event, and a view of each file that it read. */
export function executionItems(execution: Fields): Item[] {
  const { aggregated_output, stdout, stderr, formatted_output } = execution;
  const output = textOf(aggregated_output) || (joined(stdout, stderr) ?? textOf(formatted_output) ?? '');
  const exitCode = exitCodeOf(execution.exit_code);
  const ran = commandResult({ output, exitCode, processId: null });
  const stated = statedEnding(execution.status);
  const byExitCode = nonBlankOf(execution.status) === null || (stated.ending === 'done' && exitCode);
  const ended = byExitCode ? { ending: ran.ending } : stated;
  const cwd = nonBlankOf(execution.cwd);
  const views = listOf(execution.parsed_cmd).flatMap((part) => {
    const path = fieldsOf(part).type === 'read' ? nonBlankOf(fieldsOf(part).path) : null;
    return callItems({ type: 'read', path: path && resolved(path, cwd && (pathOfUrl(cwd) ?? cwd)) }, ended);
  });
  return [...callItems({ type: 'run', command: commandLine(execution.command) }, { ...ran, ...ended }), ...views];
}

/** A command that the person ran with `!`, from the message that tells the model of it. */
export function personsCommand(message: string): Item[] | null {
  const [, command, rest = ''] = /^\s*<user_shell_command>\s*<command>(.*?)<\/command>(.*)/s.exec(message) ?? [];
  if (command === undefined) return null;
  const told = shellOutput(insideTag(rest, 'result')?.replace(/^\n|\n$/g, '') ?? '');
  return callItems({ type: 'run', command: command.trim() }, commandResult(told));
}
