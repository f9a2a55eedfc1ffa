import type { Item } from '../../pipeline/model.js';
import { ownToolIn } from '../../pipeline/stages/drop-recalled.js';
import { type Action, type ActionResult, type Ending, readFrom } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { textParts } from '../decoders/content-text.js';
import { replyItem } from '../decoders/dialogue.js';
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
  /** What the person typed when refusing it, where that is all of the error. */
  readonly objection: string | null;
  readonly metadata: Fields;
}

const EXIT_NOTE = /^Exited with code (-?\d+)$/;
/** The kinds of error of 2.x that are no failure of the tool. */
const ERROR_ENDINGS: ReadonlyMap<unknown, Ending> = new Map([
  ['permission.rejected', 'refused'],
  ['aborted', 'cancelled'],
]);
/** 2.x also calls it `aborted` when the person says no and gives no reason. */
const DECLINED = /^The user (?:declined|dismissed|rejected) /;
/** The message of a rule that forbids the call. */
const FORBIDDEN = /^Permission (?:denied|rejected)\b/;
const NO_OUTPUT = '(no output)';
const SUBAGENT_REPORT = /^<subagent [^>]*>\n([\s\S]*)\n<\/subagent>$/;

export function toolCall(part: Fields): ToolCall {
  const { status, input, output, content, error, metadata } = fieldsOf(part.state);
  const { type, message } = fieldsOf(error);
  const told = nonBlankOf(error) ?? nonBlankOf(message);
  const declined = type === 'aborted' && DECLINED.test(told ?? '');
  const ended = declined ? 'refused' : (ERROR_ENDINGS.get(type) ?? 'failed');
  const isWorded = [DECLINED, FORBIDDEN].some((wording) => wording.test(told ?? ''));
  return {
    name: nonBlankOf(part.tool) ?? nonBlankOf(part.name),
    ending: status === 'completed' ? 'done' : status === 'error' ? ended : 'running',
    input,
    texts: textParts(output ?? content),
    error: told,
    objection: ended === 'refused' && !isWorded ? told : null,
    metadata: fieldsOf(metadata),
  };
}

export function toolItems(call: ToolCall, byPerson: boolean): Item[] {
  const { name, input } = call;
  const tool = name === 'execute' ? (scriptedTools(call) ?? name) : name;
  const action = actionOf(call, fieldsOf(input), byPerson);
  const result = action.type === 'run' ? commandResult(call) : otherResult(call);
  const items = callItems({ ...action, tool, input, namedFile: nonBlankOf(fieldsOf(input).filePath) }, result);
  return call.objection === null ? items : [...items, replyItem(null, call.objection)];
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
  return callItems({ type: 'run', command: textOf(command), byPerson: true }, result);
}

function actionOf({ name, metadata, texts }: ToolCall, input: Fields, byPerson: boolean): Action {
  if ((name === 'bash' || name === 'shell') && nonBlankOf(input.command))
    return { type: 'run', command: textOf(input.command), purpose: nonBlankOf(input.description), byPerson };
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
