import type { Item } from '../../pipeline/model.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { gitDiffItems } from './git-diff.js';
import { patchItems } from './patch.js';
import { createdFile, lineRange, replacedPassage } from './tool-calls.js';

/** A call of an MCP tool, as a block logs it. */
export interface McpCall {
  readonly name: string;
  /** A JSON object, as text. */
  readonly input: string;
  readonly status: string | null;
  /** A model's sentence on how it went. */
  readonly note: string | null;
  /** What the server answered. Junie logs none of it. */
  readonly answer: string | null;
}

type Decoder = (args: Fields, call: McpCall) => Item[];

export const TERMINAL_TOOL = 'execute_terminal_command';

const TOOLS: ReadonlyMap<string, Decoder> = new Map([
  [TERMINAL_TOOL, command],
  ['create_new_file', create],
  ['replace_text_in_file', replace],
  ['apply_patch', patch],
  ['get_file_text_by_path', view],
  ['read_file', view],
]);

/** `idea/read_file`, or as other agents spell it, `mcp__idea__read_file` and `idea.read_file`. */
const SERVER_AND_TOOL = /^(?:mcp__)?(.+?)(?:[/.]|__)(\w+)$/;
// Only `idea` has been seen as the server's name. Under any other, the IDE's own arguments give it away.
const IDE_SERVER =
  /^(?:ide$|idea|ij|intellij|jetbrains|pycharm|webstorm|phpstorm|goland|clion|rider|rubymine|rustrover|datagrip|dataspell|(?:android-?)?studio)/i;
const IDE_ARGUMENTS = ['pathInProject', 'projectPath', 'executeInShell'];

/** The commands, edits or file views that a call to the IDE's MCP server stands for. None for any other call. */
export function ideToolItems(call: McpCall): Item[] {
  const [, server = '', tool = ''] = SERVER_AND_TOOL.exec(call.name) ?? [];
  const decode = TOOLS.get(tool);
  if (!decode) return [];
  const args = fieldsOf(parseRecord(call.input));
  return IDE_SERVER.test(server) || IDE_ARGUMENTS.some((name) => name in args) ? decode(args, call) : [];
}

function command(args: Fields, { status, note, answer }: McpCall): Item[] {
  const text = nonBlankOf(args.command);
  if (text === null) return [];
  const result = fieldsOf(answer && parseRecord(answer));
  return [
    {
      kind: 'command',
      text,
      summary: note,
      output: textOf(result.command_output) ?? answer,
      exitCode: exitCodeOf(result.command_exit_code),
      status: result.is_timed_out === true ? 'failed' : status,
    },
  ];
}

function create(args: Fields, call: McpCall): Item[] {
  const path = nonBlankOf(args.pathInProject);
  if (path === null) return [];
  const text = textOf(args.text) ?? '';
  // What an overwritten file held before is not logged, so the diff cannot be exact.
  const edit =
    args.overwrite === true ? replacedPassage(path, '', text, call.status) : createdFile(path, text, call.status);
  return [{ ...edit, tool: 'create', text: noteOf(call) }];
}

function replace(args: Fields, call: McpCall): Item[] {
  const [path, before, after] = [nonBlankOf(args.pathInProject), textOf(args.oldText), textOf(args.newText)];
  if (path === null || before === null || after === null) return [];
  return [{ ...replacedPassage(path, before, after, call.status), text: noteOf(call) }];
}

function patch(args: Fields, call: McpCall): Item[] {
  const text = nonBlankOf(args.patch) ?? nonBlankOf(args.input) ?? '';
  const decode = text.trimStart().startsWith('*** ') ? patchItems : gitDiffItems;
  return decode(text, call.status).map((edit) => ({ ...edit, text: noteOf(call) }));
}

function view(args: Fields, call: McpCall): Item[] {
  const path = nonBlankOf(args.pathInProject) ?? nonBlankOf(args.file_path);
  if (path === null) return [];
  const first = integerOf(args.start_line) ?? integerOf(args.offset);
  const count = integerOf(args.max_lines) ?? integerOf(args.limit);
  const summary = lineRange(first, count === null ? null : (first ?? 1) + count - 1);
  return [{ kind: 'file_view', path, status: call.status, summary, text: noteOf(call) }];
}

/** A file tool's answer is worth keeping only as the reason for a failure: otherwise it is the file, or "ok". */
function noteOf({ note, answer, status }: McpCall): string | null {
  return note ?? (status === 'failed' ? answer : null);
}
