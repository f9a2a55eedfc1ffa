import type { Item } from '../../pipeline/model.js';
import { type Action, type ActionResult, type Ending, readFrom } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { contentText } from '../decoders/content-text.js';
import {
  exitCodeOf,
  type Fields,
  fieldsOf,
  idOf,
  integerOf,
  joined,
  listOf,
  nonBlankOf,
  textOf,
} from '../io/fields.js';
import { fileEdits } from './edits.js';
import { resultProse } from './prose.js';

export interface ToolCall {
  readonly tool: string | null;
  readonly input: Fields;
}

export interface ToolResult {
  readonly ending: Ending;
  /** What the model was told. */
  readonly text: string | null;
  /** The same in structured form. Sub-agents' logs usually lack it. */
  readonly details: Fields;
  /** Neither has all of the output. */
  readonly truncated: boolean;
}

const EXIT_CODE = /^Exit code (-?\d+)(?:\n|$)/;
const IN_BACKGROUND = /^Command (?:running in background|was manually backgrounded)/;
const NO_OUTPUT = /^\(\w+ completed with no output\)$/;
const TOOL_ERROR = /^<tool_use_error>([\s\S]*)<\/tool_use_error>$/;
const REMINDER = '\n<system-reminder>';
const AWAITED: ToolResult = { ending: 'running', text: null, details: {}, truncated: false };
const PREVIEW = /^(?:Exit code -?\d+\n)?<persisted-output>/;

/** Reads a `tool_result` block, with what its line says of it. */
export function toolResult(block: Fields, { toolUseResult, toolDenialKind }: Fields): ToolResult {
  const ending = block.is_error === true ? errorEnding(nonBlankOf(toolDenialKind)) : 'done';
  const [told, details] = [contentText(block.content), fieldsOf(toolUseResult)];
  const isPreview = PREVIEW.test(told ?? '');
  // The structured form of a search or of an MCP tool's answer is not cut.
  const whole = isPreview ? contentText(Array.isArray(toolUseResult) ? toolUseResult : details.content) : null;
  const truncated = (isPreview && whole === null) || details.persistedOutputPath !== undefined;
  return { ending, text: whole ?? told, details, truncated };
}

function errorEnding(denial: string | null): Ending {
  if (denial === null) return 'failed';
  return /interrupt|cancel/.test(denial) ? 'cancelled' : 'refused';
}

/** The entries for a call that went on in the background, once more is known of it. */
export function endedItems(call: ToolCall, result: ActionResult): Item[] {
  return callItems({ ...(actionOf(call, AWAITED, new Map()) ?? ({ type: 'other' } as const)), ...call }, result);
}

/**
 * The entries for a tool call, with its result once that has come.
 *
 * @param taskSubjects The wording of the to-do items made so far, by id. Later calls name an item by its id alone.
 */
export function toolItems(call: ToolCall, logged: ToolResult | null, taskSubjects: Map<string, string>): Item[] {
  const result = logged ?? AWAITED;
  const action = { ...(actionOf(call, result, taskSubjects) ?? ({ type: 'other' } as const)), ...call };
  return callItems(action, logged && action.type === 'run' ? commandResult(result) : otherResult(result, action));
}

function actionOf({ tool, input }: ToolCall, result: ToolResult, taskSubjects: Map<string, string>): Action | null {
  switch (tool) {
    case 'Bash':
    case 'PowerShell':
      return { type: 'run', command: textOf(input.command), purpose: nonBlankOf(input.description) };
    case 'AskUserQuestion':
      return { type: 'ask', questions: listOf(input.questions).map(fieldsOf) };
    case 'Read':
      return readFrom(nonBlankOf(input.file_path), integerOf(input.offset), integerOf(input.limit));
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit':
      return { type: 'edit', files: fileEdits(input, result.text, result.details) };
    case 'TodoWrite':
      return { type: 'plan', todos: input.todos };
    case 'ExitPlanMode': {
      const text = nonBlankOf(result.details.plan) ?? nonBlankOf(input.plan);
      return text === null ? null : { type: 'plan', text };
    }
    case 'TaskCreate': {
      const id = idOf(fieldsOf(result.details.task).id) ?? /#(\w+)/.exec(result.text ?? '')?.[1] ?? '';
      if (result.ending === 'done') taskSubjects.set(id, textOf(input.subject) ?? '');
      const content = joined(input.subject, input.description)?.replace('\n', ': ');
      return { type: 'plan', todos: [{ content, status: 'pending' }] };
    }
    case 'TaskUpdate': {
      const content = nonBlankOf(input.subject) ?? taskSubjects.get(idOf(input.taskId) ?? '');
      return content && input.status ? { type: 'plan', todos: [{ content, status: input.status }] } : null;
    }
    default:
      return null;
  }
}

/** A result's text, less the reminder that the program can append and its markup. */
function outputOf({ text }: ToolResult): string | null {
  if (text === null) return null;
  const reminder = text.trimEnd().endsWith('</system-reminder>') ? text.lastIndexOf(REMINDER) : -1;
  return resultProse((reminder < 0 ? text : text.slice(0, reminder).trimEnd()).replace(TOOL_ERROR, '$1'));
}

function otherResult(result: ToolResult, { type }: Action): ActionResult {
  const { ending, details, truncated } = result;
  // The text of a read is the file, which the quick parser passes over.
  if (type === 'read' && ending === 'done') return { ending };
  // The model gets a sub-agent's report wrapped in instructions. The structured form has the report alone.
  const output = details.agentId === undefined ? outputOf(result) : contentText(details.content);
  if (type !== 'ask' || ending !== 'done') return { ending, output, truncated };
  const replies = Object.entries(fieldsOf(details.answers)).map(([question, answer]) => ({ question, answer }));
  return { ending, replies: replies.length > 0 ? replies : [{ question: null, answer: output }] };
}

function commandResult(result: ToolResult): ActionResult {
  const { stdout, stderr, isImage, interrupted, backgroundTaskId, returnCodeInterpretation } = result.details;
  const told = outputOf(result) ?? '';
  let { ending } = result;
  const exit = ending === 'failed' ? EXIT_CODE.exec(told) : null;
  // What the model was told of long output is only a preview, so the streams come first.
  const streams = typeof stdout === 'string' && isImage !== true && ending === 'done';
  const output = streams ? [stdout, textOf(stderr)].filter(Boolean).join('\n') : told.slice(exit?.[0].length);
  if (ending === 'done' && interrupted === true) ending = 'cancelled';
  else if (ending === 'done' && (backgroundTaskId || IN_BACKGROUND.test(told))) ending = 'running';
  // The program's own error in the place of a shell's means that none was started.
  else if (ending === 'failed' && result.text?.startsWith('<tool_use_error>')) ending = 'refused';
  // A success states no code. An interpretation means another code that is no error, as when `grep` finds nothing.
  const exitCode = ending === 'done' && !returnCodeInterpretation ? 0 : exitCodeOf(exit?.[1]);
  return { ending, exitCode, truncated: result.truncated, output: output.replace(NO_OUTPUT, '') };
}
