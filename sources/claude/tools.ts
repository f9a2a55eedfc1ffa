import type { Item } from '../../pipeline/model.js';
import { questionItem, replyItem, todoPlan } from '../decoders/dialogue.js';
import { contentText, inputText, lineRange } from '../decoders/tool-calls.js';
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
import { editItems } from './edits.js';

export interface ToolCall {
  readonly name: string | null;
  readonly input: Fields;
}

export interface ToolResult {
  readonly failed: boolean;
  /** What the model was told. */
  readonly text: string | null;
  /** The same in structured form. Sub-agents' logs usually lack it. */
  readonly details: Fields;
}

const EXIT_CODE = /^Exit code (-?\d+)(?:\n|$)/;
const IN_BACKGROUND = /^Command (?:running in background|was manually backgrounded)/;
const NO_OUTPUT = /^\(\w+ completed with no output\)$/;
const TOOL_ERROR = /^<tool_use_error>([\s\S]*)<\/tool_use_error>$/;
const REMINDER = '\n<system-reminder>';

/**
 * The entries for a tool call, with its result once that has come.
 *
 * @param taskSubjects The wording of the to-do items made so far, by id. Later calls name an item by its id alone.
 */
export function toolItems(call: ToolCall, result: ToolResult | null, taskSubjects: Map<string, string>): Item[] {
  if (call.name === 'Bash' || call.name === 'PowerShell') return [command(call.input, result)];
  if (call.name === 'AskUserQuestion') return dialogue(call.input, result);
  // A call that failed, or may yet be refused, is no view, edit or plan.
  const items = result && !result.failed ? workDone(call, result, taskSubjects) : [];
  return items.length > 0 ? items : [plainTool(call, result)];
}

function workDone({ name, input }: ToolCall, result: ToolResult, taskSubjects: Map<string, string>): Item[] {
  switch (name) {
    case 'Read':
      return [fileView(input)];
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit':
      return editItems(input, result);
    case 'TodoWrite':
      return [todoPlan(input.todos)];
    case 'ExitPlanMode': {
      const text = nonBlankOf(result.details.plan) ?? nonBlankOf(input.plan);
      return text === null ? [] : [{ kind: 'plan', text }];
    }
    case 'TaskCreate': {
      const id = idOf(fieldsOf(result.details.task).id) ?? /#(\w+)/.exec(result.text ?? '')?.[1] ?? '';
      taskSubjects.set(id, textOf(input.subject) ?? '');
      const content = joined(input.subject, input.description)?.replace('\n', ': ');
      return [todoPlan([{ content, status: 'pending' }])];
    }
    case 'TaskUpdate': {
      const content = nonBlankOf(input.subject) ?? taskSubjects.get(idOf(input.taskId) ?? '');
      return content && input.status ? [todoPlan([{ content, status: input.status }])] : [];
    }
    default:
      return [];
  }
}

function statusOf(result: ToolResult | null): string {
  if (!result) return 'running';
  return result.failed ? 'failed' : 'completed';
}

/** A result's text, less the reminder that the program can append and the tags around an error. */
function outputOf({ text }: ToolResult): string | null {
  if (text === null) return null;
  const reminder = text.trimEnd().endsWith('</system-reminder>') ? text.lastIndexOf(REMINDER) : -1;
  return (reminder < 0 ? text : text.slice(0, reminder).trimEnd()).replace(TOOL_ERROR, '$1');
}

function isPreview(result: ToolResult | null): boolean {
  return result?.text?.startsWith('<persisted-output>') ?? false;
}

function plainTool({ name, input }: ToolCall, result: ToolResult | null): Item {
  // The model gets a sub-agent's report wrapped in instructions. The structured form has the report alone.
  const fromSubagent = result?.details.agentId !== undefined;
  return {
    kind: 'tool',
    tool: name,
    status: statusOf(result),
    text: inputText(input),
    output: result && (fromSubagent ? contentText(result.details.content) : outputOf(result)),
    truncated: isPreview(result),
  };
}

function command(input: Fields, result: ToolResult | null): Item {
  const text = textOf(input.command);
  const summary = nonBlankOf(input.description);
  if (!result) return { kind: 'command', text, summary, status: 'running' };

  const { stdout, stderr, isImage, interrupted, backgroundTaskId, returnCodeInterpretation } = result.details;
  const told = outputOf(result) ?? '';
  const exit = result.failed ? EXIT_CODE.exec(told) : null;
  // What the model was told of long output is only a preview, so the streams come first.
  const streams = typeof stdout === 'string' && isImage !== true && !result.failed;
  const output = streams ? [stdout, textOf(stderr)].filter(Boolean).join('\n') : told.slice(exit?.[0].length);
  let status = statusOf(result);
  if (!result.failed && interrupted === true) status = 'interrupted';
  else if (!result.failed && (backgroundTaskId || IN_BACKGROUND.test(told))) status = 'running';
  // A success states no code. An interpretation means another code that is no error, as when `grep` finds nothing.
  const exitCode = status === 'completed' && !returnCodeInterpretation ? 0 : exitCodeOf(exit?.[1]);
  const truncated = isPreview(result) || result.details.persistedOutputPath !== undefined;
  return { kind: 'command', text, summary, status, exitCode, truncated, output: output.replace(NO_OUTPUT, '') };
}

function fileView(input: Fields): Item {
  const first = integerOf(input.offset);
  const count = integerOf(input.limit);
  const summary = lineRange(first, count === null ? null : (first || 1) + count - 1);
  return { kind: 'file_view', path: nonBlankOf(input.file_path), status: 'completed', summary };
}

/** The replies follow all the questions, so that each question keeps its place in the step when they come. */
function dialogue(input: Fields, result: ToolResult | null): Item[] {
  const asked = listOf(input.questions).map(fieldsOf);
  const questions = asked.map(({ question, options }) => questionItem(question, options, statusOf(result)));
  if (!result || result.failed) return questions;
  const answers = Object.entries(fieldsOf(result.details.answers));
  if (answers.length === 0) return [...questions, replyItem(null, outputOf(result))];
  return [...questions, ...answers.map(([question, answer]) => replyItem(question, answer))];
}
