import type { Item } from '../../pipeline/model.js';
import { ownToolIn } from '../../pipeline/stages/drop-recalled.js';
import { type Action, type ActionResult, type Ending, readFrom } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { textParts } from '../decoders/content-text.js';
import { insideTag } from '../decoders/prompt-text.js';
import { exitCodeOf, type Fields, fieldsOf, integerOf, joined, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { fileEdits, pathIn } from './edits.js';

export interface ToolCall {
  readonly name: string | null;
  readonly ending: Ending;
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
    ending: status === 'completed' ? 'done' : status === 'error' ? 'failed' : 'running',
    input,
    texts: textParts(output ?? content),
    error: nonBlankOf(error) ?? nonBlankOf(fieldsOf(error).message),
    metadata: fieldsOf(metadata),
  };
}

export function toolItems(call: ToolCall): Item[] {
  const { name, input } = call;
  const tool = name === 'execute' ? (scriptedTools(call) ?? name) : name;
  const action = actionOf(call, fieldsOf(input));
  const result = action.type === 'run' ? commandResult(call) : otherResult(call);
  return callItems({ ...action, tool, input, namedFile: nonBlankOf(fieldsOf(input).filePath) }, result);
}

/** A command that the person ran with `!`, in 2.x. */
export function ownCommandItems({ command, exit, output, status }: Fields): Item[] {
  const exitCode = exitCodeOf(exit);
  const ended = exitCode === 0 ? 'done' : 'failed';
  const result: ActionResult = {
    ending: exitCode === null && (status ?? 'running') === 'running' ? 'running' : ended,
    exitCode,
    output: textOf(output) ?? textOf(fieldsOf(output).output),
    truncated: fieldsOf(output).truncated === true,
  };
  return callItems({ type: 'run', command: textOf(command) }, result);
}

function actionOf({ name, metadata, texts }: ToolCall, input: Fields): Action {
  if ((name === 'bash' || name === 'shell') && nonBlankOf(input.command))
    return { type: 'run', command: textOf(input.command), purpose: nonBlankOf(input.description) };
  if (name === 'question') return { type: 'ask', questions: listOf(input.questions).map(fieldsOf) };
  if (name === 'todowrite') return { type: 'plan', todos: input.todos };
  if (name === 'read') return readFrom(pathIn(input), integerOf(input.offset), integerOf(input.limit));
  const files = fileEdits(name, input, metadata, texts[0]);
  return files.length > 0 ? { type: 'edit', files } : { type: 'other', tool: name };
}

/** A command that failed is still a `completed` call. */
function commandResult(call: ToolCall): ActionResult {
  const { exit, timeout, signal, truncated, output: soFar } = call.metadata;
  // 2.x tells the model the code in a text of its own.
  const note = call.texts.length > 1 || exit ? EXIT_NOTE.exec(call.texts.at(-1) ?? '') : null;
  const texts = note ? call.texts.slice(0, -1) : call.texts;
  const exitCode = exitCodeOf(exit ?? note?.[1]);
  let { ending } = call;
  if (ending === 'done' && exitCode === null && call.metadata.status === 'running') ending = 'running';
  else if (ending === 'done' && (exitCode === null ? exit === null || timeout || signal : exitCode !== 0))
    ending = 'failed';
  const output = [...(call.texts.length > 0 ? texts : [textOf(soFar)]), call.error].filter(Boolean).join('\n');
  return { ending, exitCode, output: output === NO_OUTPUT ? '' : output, truncated: truncated === true };
}

function otherResult({ name, ending, input, texts, error, metadata }: ToolCall): ActionResult {
  const told = joined(texts.join('\n'), error);
  const asked = listOf(fieldsOf(input).questions);
  return {
    // `invalid` answers a call that the model got wrong.
    ending: name === 'invalid' ? 'failed' : ending,
    output: told !== null && (name === 'task' || name === 'subagent') ? reportIn(told) : told,
    truncated: metadata.truncated === true,
    replies: listOf(metadata.answers).map((answer, index) => ({ question: fieldsOf(asked[index]).question, answer })),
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
