import type { Item } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { ownToolIn } from '../../pipeline/stages/drop-recalled.js';
import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { type ActionResult, DONE, statedEnding, UNSTATED } from '../calls/action.js';
import { callItems, statusOf } from '../calls/call-items.js';
import { exitCodeOf, type Fields, fieldsOf, joined, listOf, nonBlankOf, simpleName, textOf } from '../io/fields.js';
import { compactionCause, failureItem } from './dialogue.js';
import { editItems, viewItems } from './file-blocks.js';

export interface Block {
  readonly items: readonly Item[];
  /** The block carries a further piece of its text, not the whole. */
  readonly appends: boolean;
}

type Decoder = (block: Fields, stated: ActionResult) => Item[];

const DECODERS: ReadonlyMap<string, Decoder> = new Map<string, Decoder>([
  ['MarkdownBlockUpdatedEvent', (block) => [{ kind: 'answer', text: proseOf(block) }]],
  ['AgentThoughtBlockUpdatedEvent', (block) => [{ kind: 'thought', text: proseOf(block) }]],
  ['TerminalBlockUpdatedEvent', command],
  ['ViewFilesBlockUpdatedEvent', (block, stated) => orTool(viewItems(block, stated), block, stated)],
  ['FileChangesBlockUpdatedEvent', (block, stated) => orTool(editItems(block, stated, false), block, stated)],
  ['ResultBlockUpdatedEvent', result],
  ['ToolBlockUpdatedEvent', (block, stated) => tool(block, stated, nonBlankOf(block.toolType))],
  ['McpBlockUpdatedEvent', mcpCall],
  ['AskAsyncRequestUpdatedEvent', question],
  ['AskRequestUpdatedEvent', question],
  ['ChoiceRequestUpdatedEvent', question],
  ['AgentPlanUpdatedEvent', plan],
  ['ShowPlanProgressEvent', plan],
  ['SuggestPlanEvent', plan],
  ['ContextCompactionBlockUpdatedEvent', compaction],
  ['TestRunBlockUpdatedEvent', (block, stated) => tool(block, stated, 'test')],
  ['SubagentSpawnedEvent', (block, stated) => tool(block, stated, 'subagent')],
  ['CustomAgentBlockUpdatedEvent', (block, stated) => tool(block, stated, 'subagent')],
  ['AgentFailureEvent', (block) => [failureItem(nonBlankOf(block.message), block.errorCode)]],
]);

/**
 * Decodes a block of Junie's log or of the IDE's task log, which differ only in the package before the kind.
 * An unknown kind is counted. If it is a block it is kept as a tool entry; any other event gives null.
 */
export function decodeBlock(block: Fields, report: ReadReport): Block | null {
  const kind = simpleName(block.kind);
  const stated = statedEnding(block.status);
  const decoder = DECODERS.get(kind);
  if (decoder) {
    const items = decoder(block, stated);
    const prose = items[0]?.kind === 'answer' || items[0]?.kind === 'thought';
    return { items, appends: prose && !block.text && textOf(block.textChunk) !== null };
  }
  report.unknown(kind);
  if (block.stepId === undefined && !kind.includes('Block')) {
    report.ignored++;
    return null;
  }
  const chunk = block.text ? null : textOf(block.textChunk);
  const items = tool(block, stated, kind || null).map((item) => (chunk === null ? item : { ...item, text: chunk }));
  return { items, appends: chunk !== null };
}

/**
 * What tells one plan from another. A plan has no step id and is logged again whenever an item is ticked off,
 * so it is known by its items' wording. A proposal is logged as it is written, and has no settled wording.
 */
export function planIdentity(block: Fields): string {
  return JSON.stringify(listOf(block.items).map((item) => textOf(fieldsOf(item).description)));
}

function proseOf(block: Fields): string | null {
  return textOf(block.text) || (textOf(block.textChunk) ?? textOf(block.text));
}

/** Arguments and results are logged as JSON in a string by some agents, and as plain JSON by others. */
function dataOf(value: unknown): string | null {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : nonBlankOf(value);
}

/** A part of a tool's result. Once parts are joined, hook context at the front of a later one could not be told from text. */
function resultText(value: unknown): string | null {
  const text = dataOf(value);
  return text && withoutHookContext(text);
}

function command(block: Fields, stated: ActionResult): Item[] {
  const output = textOf(block.output) ?? textOf(block.presentableOutput);
  const ran = { ...stated, output, note: nonBlankOf(block.details), exitCode: exitCodeOf(block.exitCode) };
  return callItems({ type: 'run', command: textOf(block.command) }, ran);
}

function result(block: Fields): Item[] {
  const status = block.cancelled === true ? 'cancelled' : null;
  // `errorCode` is left out: it is set on success too.
  return [
    { kind: 'result', text: textOf(block.result), summary: nonBlankOf(block.title), status },
    ...editItems(block, DONE, true),
  ];
}

function tool(block: Fields, stated: ActionResult, name: string | null): Item[] {
  const heading = [block.title, block.name, block.text];
  const call = [...heading, block.command, block.task, block.message, dataOf(block.args)];
  const details = resultText(block.details);
  const output = joined(resultText(block.output), resultText(block.result));
  // Some agents log an MCP call as a plain tool, named only in its heading. Ours must be recognisable further on.
  const ownTool = [name, block.toolName, ...heading].map((label) => ownToolIn(textOf(label))).find(Boolean);
  if (ownTool)
    return callItems({ type: 'other', tool: ownTool, input: joined(...call) }, { ...stated, note: details, output });
  return callItems({ type: 'other', tool: name, input: joined(...call, details) }, { ...stated, output });
}

/** A file block that names no file may still say why. */
function orTool(items: Item[], block: Fields, stated: ActionResult): Item[] {
  return items.length === 0 && nonBlankOf(block.details) ? tool(block, stated, null) : items;
}

function mcpCall(block: Fields, stated: ActionResult): Item[] {
  const input = dataOf(block.input) ?? dataOf(block.arguments);
  // While a call runs, its details repeat its input.
  const note = dataOf(block.details) === input ? null : resultText(block.details);
  const output = joined(resultText(block.output), resultText(block.result));
  return callItems({ type: 'other', tool: nonBlankOf(block.toolName), input }, { ...stated, note, output });
}

function question(block: Fields, stated: ActionResult): Item[] {
  const { question, text, options } = fieldsOf(block.request ?? block.askRequest ?? block.choiceRequest);
  const questions = [{ question: nonBlankOf(question) ?? joined(block.title, text), options }];
  return callItems({ type: 'ask', questions }, stated);
}

function plan(block: Fields): Item[] {
  const sections = listOf(block.sections).map((section) => {
    const { name, content } = fieldsOf(section);
    return joined(nonBlankOf(name) && `## ${name}`, content);
  });
  const todos = [...listOf(block.items), ...listOf(block.deliveryPlan)].map((todo) => {
    const { status, name, description } = fieldsOf(todo);
    const content = joined(name, description)?.replace('\n', nonBlankOf(name) ? ': ' : '\n');
    return { content, status: textOf(status)?.toLowerCase() };
  });
  const text = sections.filter(Boolean).join('\n\n');
  // A blank line sets the list apart from the sections.
  return callItems({ type: 'plan', text: todos.some(({ content }) => content) ? `${text}\n` : text, todos }, UNSTATED);
}

function compaction({ text, details, trigger, preTokens }: Fields, stated: ActionResult): Item[] {
  const summary = compactionCause(trigger, preTokens);
  return [{ kind: 'compaction', status: statusOf(stated), text: joined(text, details), summary }];
}
