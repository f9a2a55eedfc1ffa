import type { Item } from '../../pipeline/model.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { diffRows, hunkHeader, type LineRange } from '../../pipeline/text/hunks.js';
import { type Action, type ActionResult, RUNNING } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { createdFile, type FileEdit, patchedFile, replacedPassage } from '../calls/file-edit.js';
import { hunksOf, patchEdits } from '../calls/patch.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, listOf, nonBlankOf, textOf } from '../io/fields.js';

/** The last is the person's own `!` command. */
const SHELLS: ReadonlySet<unknown> = new Set(['bash', 'powershell', 'local_shell']);
/** The last line of a command's output. */
const EXIT_MARKER = /^<(?:shellId: .* completed|exited) with exit code (-?\d+)>$/;
const RUNNING_MARKER = /^<command .*(?:still running|started in .*background).*>$/;
const PREVIEW = 'Output too large to read at once';

/** The entries for a tool call, from the event that started it and, once that has come, the one that completed it. */
export function toolItems(call: Fields, completion: Fields | null): Item[] {
  const { mcpServerName: server, mcpToolName, toolName, arguments: input } = call;
  const tool = nonBlankOf(server) && nonBlankOf(mcpToolName) ? `${server}-${mcpToolName}` : nonBlankOf(toolName);
  // A server can give its tool any name.
  const action = (server === undefined && actionOf(toolName, input, completion ?? {})) || { type: 'other', tool };
  return callItems({ ...action, tool, input }, completion ? resultOf(action, completion) : RUNNING);
}

/** Paths come from the arguments, because those in the logged diffs lack their first `/`. */
function actionOf(tool: unknown, args: unknown, completion: Fields): Action | null {
  const input = fieldsOf(args);
  if (SHELLS.has(tool)) return { type: 'run', command: textOf(input.command), purpose: nonBlankOf(input.description) };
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
  const output = textOf(fieldsOf(completion.result).content) ?? textOf(fieldsOf(completion.error).message);
  const ending = completion.success === false ? 'failed' : 'done';
  const result = { ending, output, truncated: output?.startsWith(PREVIEW) ?? false } as const;
  if (action.type === 'run') return commandResult(result, fieldsOf(completion.shellExecution));
  if (action.type !== 'ask' || ending !== 'done') return result;
  const answer = output?.replace(/^User (?:selected|responded): /, '');
  return { ending, replies: action.questions.map(({ question }) => ({ question, answer })) };
}

/** `success` only says that the command ran, so the ending follows the exit code. */
function commandResult(result: ActionResult, execution: Fields): ActionResult {
  const told = result.output ?? null;
  const lastBreak = told?.trimEnd().lastIndexOf('\n') ?? -1;
  const lastLine = told?.slice(lastBreak + 1).trim() ?? '';
  const marker = EXIT_MARKER.exec(lastLine);
  const exitCode = exitCodeOf(execution.exitCode) ?? exitCodeOf(marker?.[1]);
  let { ending } = result;
  if (exitCode !== null) ending = exitCode === 0 ? 'done' : 'failed';
  else if (RUNNING_MARKER.test(lastLine)) ending = 'running';
  return { ...result, ending, exitCode, output: marker && told ? told.slice(0, Math.max(0, lastBreak)) : told };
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
