import type { Item } from '../../pipeline/model.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { questionItem, replyItem } from '../decoders/dialogue.js';
import { hunksOf, patchItems } from '../decoders/patch.js';
import { createdFile, inputText, lineRange, replacedPassage } from '../decoders/tool-calls.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, listOf, nonBlankOf, textOf } from '../io/fields.js';

const DONE = 'completed';
/** The last is the person's own `!` command. */
const SHELLS: ReadonlySet<unknown> = new Set(['bash', 'powershell', 'local_shell']);
/** The last line of a command's output. */
const EXIT_MARKER = /^<(?:shellId: .* completed|exited) with exit code (-?\d+)>$/;
const RUNNING_MARKER = /^<command .*(?:still running|started in .*background).*>$/;
const PREVIEW = 'Output too large to read at once';

/** The entries for a tool call, from the event that started it and, once that has come, the one that completed it. */
export function toolItems(call: Fields, completion: Fields | null): Item[] {
  const input = fieldsOf(call.arguments);
  const { mcpServerName, mcpToolName } = call;
  // A server can give its tool any name.
  const builtIn = mcpServerName === undefined ? call.toolName : null;
  if (SHELLS.has(builtIn)) return [command(input, completion)];
  const status = statusOf(completion);
  const output = outputOf(completion);
  if (builtIn === 'ask_user') {
    const question = questionItem(input.question ?? input.message, input.choices, status);
    const answer = output?.replace(/^User (?:selected|responded): /, '');
    return status === DONE ? [question, replyItem(question.text, answer)] : [question];
  }
  // A call that failed, or may yet be refused, is no view or edit.
  const items = completion && status === DONE ? fileWork(builtIn, call.arguments, completion) : [];
  if (items.length > 0) return items;
  const tool =
    nonBlankOf(mcpServerName) && nonBlankOf(mcpToolName)
      ? `${mcpServerName}-${mcpToolName}`
      : nonBlankOf(call.toolName);
  const truncated = output?.startsWith(PREVIEW) ?? false;
  return [{ kind: 'tool', tool, status, text: inputText(call.arguments), output, truncated }];
}

function statusOf(completion: Fields | null): string {
  if (!completion) return 'running';
  return completion.success === false ? 'failed' : DONE;
}

function outputOf(completion: Fields | null): string | null {
  return textOf(fieldsOf(completion?.result).content) ?? textOf(fieldsOf(completion?.error).message);
}

/** `success` only says that the command ran, so the status follows the exit code. */
function command(input: Fields, completion: Fields | null): Item {
  const told = outputOf(completion);
  const lastBreak = told?.trimEnd().lastIndexOf('\n') ?? -1;
  const lastLine = told?.slice(lastBreak + 1).trim() ?? '';
  const marker = EXIT_MARKER.exec(lastLine);
  const exitCode = exitCodeOf(fieldsOf(completion?.shellExecution).exitCode) ?? exitCodeOf(marker?.[1]);
  let status = statusOf(completion);
  if (exitCode !== null) status = exitCode === 0 ? DONE : 'failed';
  else if (RUNNING_MARKER.test(lastLine)) status = 'running';
  return {
    kind: 'command',
    text: textOf(input.command),
    summary: nonBlankOf(input.description),
    output: marker && told ? told.slice(0, Math.max(0, lastBreak)) : told,
    status,
    exitCode,
    truncated: told?.startsWith(PREVIEW) ?? false,
  };
}

/** Paths come from the arguments, because those in the logged diffs lack their first `/`. */
function fileWork(tool: unknown, args: unknown, completion: Fields): Item[] {
  const input = fieldsOf(args);
  if (tool === 'apply_patch') return patchEdits(textOf(args) ?? textOf(input.input ?? input.patch) ?? '', completion);
  const path = nonBlankOf(input.path);
  if (path === null) return [];
  // Early versions had one tool for all three.
  switch (tool === 'str_replace_editor' ? input.command : tool) {
    case 'view': {
      const [first = null, last = null] = listOf(input.view_range).map(integerOf);
      return [{ kind: 'file_view', path, status: DONE, summary: lineRange(first, last === -1 ? null : last) }];
    }
    case 'create':
      return [createdFile(path, textOf(input.file_text) ?? '', DONE)];
    case 'edit':
    case 'str_replace': {
      const diff = withoutFinalBlank(hunksOf(textOf(fieldsOf(completion.result).detailedContent) ?? ''));
      if (diff === '') return [replacedPassage(path, textOf(input.old_str) ?? '', textOf(input.new_str) ?? '', DONE)];
      return [{ kind: 'edit', tool: 'modify', path, status: DONE, diff, diffFit: 'exact' }];
    }
    default:
      return [];
  }
}

/** A patch's paths can be relative to wherever the agent was. The completion has them in full. */
function patchEdits(patch: string, completion: Fields): Item[] {
  const paths = listOf(completion.fileEdits).flatMap((edit) => nonBlankOf(fieldsOf(edit).path) ?? []);
  return patchItems(patch, DONE).map((item) => {
    const candidates = paths.filter((path) => slashed(path).endsWith(`/${slashed(item.path ?? '')}`));
    const [path] = candidates.sort((a, b) => a.length - b.length);
    return path === undefined ? item : { ...item, path };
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
  const shorter = (_: string, oldStart: string, olds: string, newStart: string, news: string): string =>
    `@@ -${oldStart},${Number(olds) - 1} +${newStart},${Number(news) - 1} @@`;
  return body.slice(0, header) + body.slice(header, -2).replace(/^@@ -(\d+),(\d+) \+(\d+),(\d+) @@/, shorter);
}
