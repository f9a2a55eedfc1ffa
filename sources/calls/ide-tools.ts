import { exitCodeOf, type Fields, fieldsOf, integerOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { type Action, type ActionResult, argumentsOf, type Other, readFrom } from './action.js';
import { createdFile, type FileEdit, overwrittenFile, replacedPassage } from './file-edit.js';
import { gitDiffEdits } from './git-diff.js';
import { patchEdits } from './patch.js';
import { TERMINAL_TOOL } from './terminal-tool.js';

const TOOLS = new Map<string, (args: Fields) => Action | null>([
  [TERMINAL_TOOL, ({ command }) => (nonBlankOf(command) ? { type: 'run', command: textOf(command) } : null)],
  ['create_new_file', (args) => ({ type: 'edit', files: created(args) })],
  ['replace_text_in_file', (args) => ({ type: 'edit', files: replaced(args) })],
  ['apply_patch', (args) => ({ type: 'edit', files: patched(args) })],
  ['get_file_text_by_path', view],
  ['read_file', view],
]);

/** Agents spell it `idea/read_file`, `idea.read_file`, `mcp__idea__read_file`, `idea-read_file` or `idea_read_file`. */
const SERVER_AND_TOOL = new RegExp(`^(?:mcp__)?(?:(.+?)(?:[/.]|__)|([^_/.]+)[-_])(${[...TOOLS.keys()].join('|')})$`);
// Only `idea` has been seen as the server's name. Under any other, the IDE's own arguments give it away.
const IDE_SERVER =
  /^(?:ide$|idea|ij|intellij|jetbrains|pycharm|webstorm|phpstorm|goland|clion|rider|rubymine|rustrover|datagrip|dataspell|(?:android-?)?studio)/i;
const IDE_ARGUMENTS = ['pathInProject', 'projectPath', 'executeInShell'];

/** The command, edit or read that a call to the IDE's MCP server stands for, and its result. Null for any other call. */
export function ideAction({ tool: name, input }: Other, result: ActionResult): [Action, ActionResult] | null {
  const [, marked, plain, tool = ''] = SERVER_AND_TOOL.exec(name ?? '') ?? [];
  const translate = TOOLS.get(tool);
  if (!translate) return null;
  const args = argumentsOf(input);
  const isIde = IDE_SERVER.test(marked ?? plain ?? '') || IDE_ARGUMENTS.some((argument) => argument in args);
  const action = isIde ? translate(args) : null;
  return action && [action, action.type === 'run' ? commandResult(result) : result];
}

/** Junie logs none of what the server answered. */
function commandResult(result: ActionResult): ActionResult {
  const answer = fieldsOf(result.output && parseRecord(result.output));
  return {
    ...result,
    ending: answer.is_timed_out === true ? 'failed' : result.ending,
    output: textOf(answer.command_output) ?? result.output ?? null,
    exitCode: exitCodeOf(answer.command_exit_code),
  };
}

function created(args: Fields): FileEdit[] {
  const [path, text] = [nonBlankOf(args.pathInProject), textOf(args.text) ?? ''];
  if (path === null) return [];
  return [args.overwrite === true ? overwrittenFile(path, text) : createdFile(path, text)];
}

function replaced(args: Fields): FileEdit[] {
  const [path, before, after] = [nonBlankOf(args.pathInProject), textOf(args.oldText), textOf(args.newText)];
  return path === null || before === null || after === null ? [] : [replacedPassage(path, before, after)];
}

function patched(args: Fields): FileEdit[] {
  const text = nonBlankOf(args.patch) ?? nonBlankOf(args.input) ?? '';
  return text.trimStart().startsWith('*** ') ? patchEdits(text) : gitDiffEdits(text);
}

function view(args: Fields): Action {
  return readFrom(
    nonBlankOf(args.pathInProject) ?? nonBlankOf(args.file_path),
    integerOf(args.start_line) ?? integerOf(args.offset),
    integerOf(args.max_lines) ?? integerOf(args.limit),
  );
}
