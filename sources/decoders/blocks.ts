import type { Item } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { ownToolIn } from '../../pipeline/stages/drop-recalled.js';
import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { exitCodeOf, type Fields, fieldsOf, joined, listOf, nonBlankOf, simpleName, textOf } from '../io/fields.js';
import { compactionCause } from './dialogue.js';
import { editItems, viewItems } from './file-blocks.js';
import { ideToolItems } from './ide-tools.js';

export interface Block {
  readonly items: readonly Item[];
  /** The block carries a further piece of its text, not the whole. */
  readonly appends: boolean;
}

type Decoder = (block: Fields, status: string | null) => Item[];

const DECODERS: ReadonlyMap<string, Decoder> = new Map<string, Decoder>([
  ['MarkdownBlockUpdatedEvent', (block) => [{ kind: 'answer', text: proseOf(block) }]],
  ['AgentThoughtBlockUpdatedEvent', (block) => [{ kind: 'thought', text: proseOf(block) }]],
  ['TerminalBlockUpdatedEvent', command],
  ['ViewFilesBlockUpdatedEvent', (block, status) => orTool(viewItems(block, status), block, status)],
  ['FileChangesBlockUpdatedEvent', (block, status) => orTool(editItems(block, status, false), block, status)],
  ['ResultBlockUpdatedEvent', result],
  ['ToolBlockUpdatedEvent', (block, status) => [tool(block, status, nonBlankOf(block.toolType))]],
  ['McpBlockUpdatedEvent', mcpCall],
  ['AskAsyncRequestUpdatedEvent', question],
  ['AskRequestUpdatedEvent', question],
  ['ChoiceRequestUpdatedEvent', question],
  ['AgentPlanUpdatedEvent', plan],
  ['ShowPlanProgressEvent', plan],
  ['SuggestPlanEvent', plan],
  ['ContextCompactionBlockUpdatedEvent', compaction],
  ['TestRunBlockUpdatedEvent', (block, status) => [tool(block, status, 'test')]],
  ['SubagentSpawnedEvent', (block, status) => [tool(block, status, 'subagent')]],
  ['CustomAgentBlockUpdatedEvent', (block, status) => [tool(block, status, 'subagent')]],
  [
    'AgentFailureEvent',
    (block) => [
      { kind: 'failure', status: 'failed', text: nonBlankOf(block.message), tool: nonBlankOf(block.errorCode) },
    ],
  ],
]);

/**
 * Decodes a block of Junie's log or of the IDE's task log, which differ only in the package before the kind.
 * An unknown kind is counted. If it is a block it is kept as a tool entry; any other event gives null.
 */
export function decodeBlock(block: Fields, report: ReadReport): Block | null {
  const kind = simpleName(block.kind);
  const status = statusOf(block.status);
  const decoder = DECODERS.get(kind);
  if (decoder) {
    const items = decoder(block, status);
    const prose = items[0]?.kind === 'answer' || items[0]?.kind === 'thought';
    return { items, appends: prose && !block.text && textOf(block.textChunk) !== null };
  }
  report.unknown(kind);
  if (block.stepId === undefined && !kind.includes('Block')) {
    report.ignored++;
    return null;
  }
  const chunk = block.text ? null : textOf(block.textChunk);
  const item = tool(block, status, kind || null);
  return { items: [chunk === null ? item : { ...item, text: chunk }], appends: chunk !== null };
}

/**
 * What tells one plan from another. A plan has no step id and is logged again whenever an item is ticked off,
 * so it is known by its items' wording. A proposal is logged as it is written, and has no settled wording.
 */
export function planIdentity(block: Fields): string {
  return JSON.stringify(listOf(block.items).map((item) => textOf(fieldsOf(item).description)));
}

function statusOf(value: unknown): string | null {
  const word = nonBlankOf(value)?.toLowerCase() ?? null;
  return word === 'in_progress' ? 'running' : word;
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

function command(block: Fields, status: string | null): Item[] {
  return [
    {
      kind: 'command',
      text: textOf(block.command),
      output: textOf(block.output) ?? textOf(block.presentableOutput),
      summary: nonBlankOf(block.details),
      exitCode: exitCodeOf(block.exitCode),
      status,
    },
  ];
}

function result(block: Fields): Item[] {
  const status = block.cancelled === true ? 'cancelled' : null;
  // `errorCode` is left out: it is set on success too.
  return [
    { kind: 'result', text: textOf(block.result), summary: nonBlankOf(block.title), status },
    ...editItems(block, 'completed', true),
  ];
}

function tool(block: Fields, status: string | null, name: string | null): Item {
  const heading = [block.title, block.name, block.text];
  const call = [...heading, block.command, block.task, block.message, dataOf(block.args)];
  const details = resultText(block.details);
  const output = joined(resultText(block.output), resultText(block.result));
  // Some agents log an MCP call as a plain tool, named only in its heading. Ours must be recognisable further on.
  const ownTool = [name, block.toolName, ...heading].map((label) => ownToolIn(textOf(label))).find(Boolean);
  if (ownTool) return { kind: 'tool', tool: ownTool, status, text: joined(...call), output: joined(details, output) };
  return { kind: 'tool', tool: name, status, text: joined(...call, details), output };
}

/** A file block that names no file may still say why. */
function orTool(items: Item[], block: Fields, status: string | null): Item[] {
  return items.length === 0 && nonBlankOf(block.details) ? [tool(block, status, null)] : items;
}

function mcpCall(block: Fields, status: string | null): Item[] {
  const name = nonBlankOf(block.toolName);
  const input = dataOf(block.input) ?? dataOf(block.arguments);
  // While a call runs, its details repeat its input.
  const note = dataOf(block.details) === input ? null : resultText(block.details);
  const answer = joined(resultText(block.output), resultText(block.result));
  const work = name && input ? ideToolItems({ name, input, status, note, answer }) : [];
  return work.length > 0 ? work : [{ kind: 'tool', tool: name, status, text: input, output: joined(note, answer) }];
}

function question(block: Fields, status: string | null): Item[] {
  const request = fieldsOf(block.request ?? block.askRequest ?? block.choiceRequest);
  const choices = listOf(request.options).map((option) => {
    const { title, label, description } = fieldsOf(option);
    return joined(option, title, label, description)?.replace('\n', ': ');
  });
  return [
    {
      kind: 'question',
      status,
      text: nonBlankOf(request.question) ?? joined(block.title, request.text),
      output: joined(...choices),
    },
  ];
}

function plan(block: Fields): Item[] {
  const sections = listOf(block.sections).map((section) => {
    const { name, content } = fieldsOf(section);
    return joined(nonBlankOf(name) && `## ${name}`, content);
  });
  const steps = [...listOf(block.items), ...listOf(block.deliveryPlan)].flatMap((step) => {
    const { status, name, description } = fieldsOf(step);
    const text = joined(name, description)?.replace('\n', nonBlankOf(name) ? ': ' : '\n');
    return text ? [`- ${statusOf(status) ? `[${statusOf(status)}] ` : ''}${text}`] : [];
  });
  return [{ kind: 'plan', text: [...sections, steps.join('\n')].filter(Boolean).join('\n\n') }];
}

function compaction(block: Fields, status: string | null): Item[] {
  return [
    {
      kind: 'compaction',
      status,
      text: joined(block.text, block.details),
      summary: compactionCause(block.trigger, block.preTokens),
    },
  ];
}
