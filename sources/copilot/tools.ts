import type { Item } from '../../pipeline/model.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { diffRows, hunkHeader, type LineRange } from '../../pipeline/text/hunks.js';
import { type Action, type ActionResult, RUNNING } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { createdFile, type FileEdit, patchedFile, replacedPassage } from '../calls/file-edit.js';
import { hunksOf, patchEdits } from '../calls/patch.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { markedOutput, withoutGuidance } from './result-text.js';

/** The tool that runs the person's own `!` command. */
export const PERSONS_SHELL = 'local_shell';
const SHELLS: ReadonlySet<unknown> = new Set(['bash', 'powershell', PERSONS_SHELL]);
const REFUSAL_CODES: ReadonlySet<unknown> = new Set(['denied', 'rejected']);
/** Without this, the answer to a question is the program's, as when nobody is there. */
const PERSONS_ANSWER = /^User (?:selected|responded):\s*/;
const PREVIEW = 'Output too large to read at once';

/** The entries for a tool call, from the event that started it and, once that has come, the one that completed it. */
export function toolItems(call: Fields, completion: Fields | null): Item[] {
  const { mcpServerName: server, mcpToolName, toolName, arguments: input } = call;
  const tool = nonBlankOf(server) && nonBlankOf(mcpToolName) ? `${server}-${mcpToolName}` : nonBlankOf(toolName);
  // A server can give its tool any name.
  const action = (server === undefined && actionOf(call, completion ?? {})) || { type: 'other', tool };
  const items = callItems({ ...action, tool, input }, completion ? resultOf(action, completion) : RUNNING);
  if (action.type !== 'ask' || !completion) return items;
  const { ending, output } = plainResult(completion);
  const generated = ending === 'done' && !PERSONS_ANSWER.test(output ?? '');
  return items.map((item) => (item.kind === 'reply' ? { ...item, generated } : item));
}

export function isShell({ toolName, mcpServerName }: Fields): boolean {
  return mcpServerName === undefined && SHELLS.has(toolName);
}

/** The entry for a shell's call whose ending was told later. */
export function commandItems(call: Fields, result: ActionResult): Item[] {
  return callItems(runOf(call), result);
}

function runOf({ toolName, arguments: input }: Fields): Action {
  const { command, description } = fieldsOf(input);
  return {
    type: 'run',
    command: textOf(command),
    purpose: nonBlankOf(description),
    byPerson: toolName === PERSONS_SHELL,
  };
}

/** Paths come from the arguments, because those in the logged diffs lack their first `/`. */
function actionOf(call: Fields, completion: Fields): Action | null {
  if (isShell(call)) return runOf(call);
  const { toolName: tool, arguments: args } = call;
  const input = fieldsOf(args);
  if (tool === 'ask_user')
    return { type: 'ask', questions: [{ question: input.question ?? input.message, options: input.choices }] };
  if (tool === 'apply_patch')
    return { type: 'edit', files: patched(textOf(args) ?? textOf(input.input ?? input.patch) ?? '', completion) };
  const path = nonBlankOf(input.path);
  if (path === null) return null;
  // Early versions had one tool for all three.
  switch (tool === 'str_replace_editor' ? input.command : tool) {
    case 'view': {
      const [firstLine = null, last = null] = listOf(input.view_range).map(integerOf);
      return { type: 'read', path, firstLine, lastLine: last === -1 ? null : last };
    }
    case 'create':
      return { type: 'edit', files: [createdFile(path, textOf(input.file_text) ?? '')] };
    case 'edit':
    case 'str_replace': {
      const diff = withoutFinalBlank(hunksOf(textOf(fieldsOf(completion.result).detailedContent) ?? ''));
      const passage = replacedPassage(path, textOf(input.old_str) ?? '', textOf(input.new_str) ?? '');
      return { type: 'edit', files: [diff === '' ? passage : patchedFile(path, diff, 'exact')] };
    }
    default:
      return null;
  }
}

function resultOf(action: Action, completion: Fields): ActionResult {
  if (action.type === 'run') return shellReport(completion).result;
  const result = plainResult(completion);
  if (action.type !== 'ask' || result.ending !== 'done') return result;
  const answer = result.output?.replace(PERSONS_ANSWER, '');
  return { ending: 'done', replies: action.questions.map(({ question }) => ({ question, answer })) };
}

function plainResult({ success, result, error }: Fields): ActionResult {
  const { message, code } = fieldsOf(error);
  const output = withoutGuidance(textOf(fieldsOf(result).content)) ?? textOf(message);
  const ending = success !== false ? 'done' : REFUSAL_CODES.has(code) ? 'refused' : 'failed';
  return { ending, output, truncated: output?.startsWith(PREVIEW) ?? false };
}

/** What a call tells of a shell's command. */
interface ShellReport {
  readonly result: ActionResult;
  /** The call returned before the command had ended. */
  readonly goesOn: boolean;
  /** The shell's id, if the call's last line names it. */
  readonly shell: string | undefined;
}

/** `success` only says that the command ran, so the ending follows the exit code. */
export function shellReport(completion: Fields): ShellReport {
  const plain = plainResult(completion);
  const { output, exitCode: stated, unfinished, shell } = markedOutput(plain.output ?? null);
  const exitCode = exitCodeOf(fieldsOf(completion.shellExecution).exitCode) ?? stated;
  const ending = exitCode === null ? (unfinished ?? plain.ending) : exitCode === 0 ? 'done' : 'failed';
  return { result: { ...plain, ending, exitCode, output }, goesOn: exitCode === null && unfinished !== null, shell };
}

/** A patch's paths can be relative to wherever the agent was. The completion has them in full. */
function patched(patch: string, completion: Fields): FileEdit[] {
  const paths = listOf(completion.fileEdits).flatMap((edit) => nonBlankOf(fieldsOf(edit).path) ?? []);
  return patchEdits(patch).map((edit) => {
    const candidates = paths.filter((path) => slashed(path).endsWith(`/${slashed(edit.path)}`));
    const [path = edit.path] = candidates.sort((a, b) => a.length - b.length);
    return { ...edit, path };
  });
}

/**
 * Copilot's diffs can show what follows a file's last line feed as one more, empty line, and would then not apply.
 * A hunk can do without its last line of context, so a blank one is dropped.
 */
function withoutFinalBlank(hunks: string): string {
  const body = hunks.endsWith('\n\n') ? hunks.slice(0, -1) : hunks;
  if (!body.endsWith('\n \n')) return body;
  const header = body.lastIndexOf('\n@@') + 1;
  const [{ ranges, mark = '' } = {}] = diffRows(body.slice(header, body.indexOf('\n', header)));
  const shorter = ({ at, count }: LineRange): LineRange => ({ at, count: count - 1 });
  const numbers = ranges ? hunkHeader(shorter(ranges.before), shorter(ranges.after)) : mark.trimEnd();
  return body.slice(0, header) + numbers + body.slice(header + mark.trimEnd().length, -2);
}
