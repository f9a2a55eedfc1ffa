import type { Item } from '../../pipeline/model.js';
import { ownToolIn } from '../../pipeline/stages/drop-recalled.js';
import { questionItem, replyItem, todoPlan } from '../decoders/dialogue.js';
import { insideTag } from '../decoders/prompt-text.js';
import { inputText, lineRange, textParts } from '../decoders/tool-calls.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, joined, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { editItems, pathIn } from './edits.js';

export interface ToolCall {
  readonly name: string | null;
  readonly status: 'running' | 'completed' | 'failed';
  /** It can be unfinished text while the call is running. */
  readonly input: unknown;
  /** What the model was told. */
  readonly texts: readonly string[];
  readonly error: string | null;
  readonly metadata: Fields;
}

const EXIT_NOTE = /^Exited with code (-?\d+)$/;
const NO_OUTPUT = '(no output)';
const SUBAGENT_REPORT = /^<subagent [^>]*>\n([\s\S]*)\n<\/subagent>$/;

export function toolCall(part: Fields): ToolCall {
  const { status, input, output, content, error, metadata } = fieldsOf(part.state);
  return {
    name: nonBlankOf(part.tool) ?? nonBlankOf(part.name),
    status: status === 'completed' ? status : status === 'error' ? 'failed' : 'running',
    input,
    texts: textParts(output ?? content),
    error: nonBlankOf(error) ?? nonBlankOf(fieldsOf(error).message),
    metadata: fieldsOf(metadata),
  };
}

export function toolItems(call: ToolCall): Item[] {
  const input = fieldsOf(call.input);
  if ((call.name === 'bash' || call.name === 'shell') && nonBlankOf(input.command)) return [command(call, input)];
  if (call.name === 'question' && listOf(input.questions).length > 0) return dialogue(call, input);
  // A call that failed, or may yet be refused, is no view, edit or plan.
  const items = call.status === 'completed' ? workDone(call, input) : [];
  return items.length > 0 ? items : [plainTool(call)];
}

/** A command that the person ran with `!`, in 2.x. */
export function ownCommand({ command, exit, output, status }: Fields): Item {
  const exitCode = exitCodeOf(exit);
  const ended = exitCode === 0 ? 'completed' : 'failed';
  return {
    kind: 'command',
    text: textOf(command),
    exitCode,
    status: exitCode === null && (status ?? 'running') === 'running' ? 'running' : ended,
    output: textOf(output) ?? textOf(fieldsOf(output).output),
    truncated: fieldsOf(output).truncated === true,
  };
}

function workDone(call: ToolCall, input: Fields): Item[] {
  if (call.name === 'todowrite') return [todoPlan(input.todos)];
  if (call.name !== 'read') return editItems(call);
  const [path, first, count] = [pathIn(input), integerOf(input.offset), integerOf(input.limit)];
  const summary = lineRange(first === 0 ? 1 : first, count === null ? null : (first || 1) + count - 1);
  return path === null ? [] : [{ kind: 'file_view', path, status: 'completed', summary }];
}

/** A command that failed is still a `completed` call. */
function command(call: ToolCall, input: Fields): Item {
  const { exit, timeout, signal, truncated, output: soFar } = call.metadata;
  // 2.x tells the model the code in a text of its own.
  const note = call.texts.length > 1 || exit ? EXIT_NOTE.exec(call.texts.at(-1) ?? '') : null;
  const texts = note ? call.texts.slice(0, -1) : call.texts;
  const exitCode = exitCodeOf(exit ?? note?.[1]);
  let { status } = call;
  if (status === 'completed' && exitCode === null && call.metadata.status === 'running') status = 'running';
  else if (status === 'completed' && (exitCode === null ? exit === null || timeout || signal : exitCode !== 0))
    status = 'failed';
  const output = [...(call.texts.length > 0 ? texts : [textOf(soFar)]), call.error].filter(Boolean).join('\n');
  return {
    kind: 'command',
    text: textOf(input.command),
    summary: nonBlankOf(input.description),
    status,
    exitCode,
    output: output === NO_OUTPUT ? '' : output,
    truncated: truncated === true,
  };
}

/** The replies follow all the questions, so that each question keeps its place in the step when they come. */
function dialogue({ status, metadata }: ToolCall, input: Fields): Item[] {
  const asked = listOf(input.questions).map(fieldsOf);
  return [
    ...asked.map(({ question, options }) => questionItem(question, options, status)),
    ...listOf(metadata.answers).map((answer, index) => replyItem(asked[index]?.question, answer)),
  ];
}

function plainTool(call: ToolCall): Item {
  const { name, input, metadata } = call;
  const told = joined(call.texts.join('\n'), call.error);
  return {
    kind: 'tool',
    tool: name === 'execute' ? (scriptedTools(call) ?? name) : name,
    // `invalid` answers a call that the model got wrong.
    status: name === 'invalid' ? 'failed' : call.status,
    text: inputText(input),
    output: told !== null && (name === 'task' || name === 'subagent') ? reportIn(told) : told,
    path: nonBlankOf(fieldsOf(input).filePath),
    truncated: metadata.truncated === true,
  };
}

/** 2.x calls MCP tools from a script. Ours is named first, so that a later stage drops what it answered. */
function scriptedTools({ metadata, input }: ToolCall): string | null {
  const logged = listOf(metadata.toolCalls).flatMap((call) => nonBlankOf(fieldsOf(call).tool) ?? []);
  const written = Array.from(
    textOf(fieldsOf(input).code)?.matchAll(/\btools\.(\w+\.\w+)/g) ?? [],
    ([, name = '']) => name,
  );
  const names = logged.length > 0 ? logged : written;
  return [...new Set([...names.filter(ownToolIn), ...names])].join(', ') || null;
}

/** A sub-agent's report, without the wrapping that tells the model how to continue it. */
function reportIn(text: string): string {
  return (insideTag(text, 'task_result') ?? SUBAGENT_REPORT.exec(text)?.[1] ?? text).trim();
}
