import type { Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { callItems } from '../calls/call-items.js';
import { textParts } from '../decoders/content-text.js';
import { insideTag } from '../decoders/prompt-text.js';
import type { StepContent } from '../decoders/steps.js';
import { type Fields, fieldsOf, idOf, integerOf, listOf, nonBlankOf, textOf, timeOf } from '../io/fields.js';
import { Calls } from './calls.js';
import { fileChangeItems } from './edits.js';
import { Messages } from './messages.js';
import { NOISE } from './noise.js';
import type { LogRecord } from './records.js';
import { executionItems, folderOf, personsCommand } from './shell.js';
import type { Thread } from './thread.js';
import { TokenCounts } from './token-counts.js';
import { mcpItems } from './tools.js';
import type { Turns } from './turns.js';

/** Items that are kept as a `tool`, like one of an unknown type, but are not counted as unknown. */
const TOOL_ITEMS = [
  'CollabAgentToolCall',
  'DynamicToolCall',
  'ImageGeneration',
  'ImageView',
  'EnteredReviewMode',
  'ExitedReviewMode',
];

/**
 * Turns the records of one rollout into updates. It does not ask which generation the file is, because a migrated or
 * resumed file mixes them. Text comes from events and items; tools from items, and from calls that have none.
 */
export class RolloutDecoder {
  /** What lines after the first say of the session. */
  readonly facts: { title?: string | null; projectDir?: string | null } = {};
  /** Those of its turns and its commands. */
  readonly folders = new Set<string | null>();
  readonly #thread: Thread;
  readonly #turns: Turns;
  readonly #report: ReadReport;
  readonly #calls: Calls;
  readonly #messages: Messages;
  readonly #tokens: TokenCounts;
  #cwd: string | null;

  constructor(thread: Thread, turns: Turns, report: ReadReport) {
    this.#thread = thread;
    this.#turns = turns;
    this.#report = report;
    this.#calls = new Calls(turns, this.folders);
    this.#messages = new Messages(thread, turns);
    this.#tokens = new TokenCounts(turns, thread);
    this.#cwd = thread.cwd;
  }

  decode(record: LogRecord): Update[] {
    const updates = this.#turns.updates(this.#line(record), record);
    if (updates.length === 0) this.#report.ignored++;
    return updates;
  }

  #line({ type, payload, bare }: LogRecord): StepContent[] {
    switch (type) {
      case 'event_msg':
        return this.#event(payload);
      case 'response_item':
        return this.#responseItem(payload, bare);
      case 'token_usage_record':
        return this.#tokens.record(payload);
      case 'compacted':
        return this.#messages.compaction(textOf(payload.message) ?? '');
      case 'turn_context':
        this.#turns.enter(idOf(payload.turn_id));
        this.#moveTo(nonBlankOf(payload.cwd));
        return this.#tokens.context(payload);
      case 'session_meta':
        this.#turns.noteThread(idOf(payload.id) ?? this.#thread.id, nonBlankOf(fieldsOf(payload.git).branch));
        return [];
      default:
        return this.#skip(type);
    }
  }

  #event(event: Fields): StepContent[] {
    switch (event.type) {
      case 'task_started':
      case 'turn_started':
        this.#turns.enter(idOf(event.turn_id), timeOf((integerOf(event.started_at) ?? 0) * 1000));
        this.#tokens.noteTurn();
        return [];
      case 'thread_settings_applied':
        this.#tokens.settings(fieldsOf(event.thread_settings));
        return [];
      case 'task_complete':
      case 'turn_complete':
        return event.error ? this.#messages.failure(event.error, 'item') : [];
      case 'error':
        return this.#messages.failure(event, 'event');
      case 'item_completed':
        return this.#item(fieldsOf(event.item));
      case 'token_count':
        return this.#tokens.event(event);
      case 'user_message':
        return this.#messages.prompt(
          textParts(event.message),
          [event.images, event.local_images].flatMap(listOf).length > 0,
          'event',
        );
      case 'agent_message':
        return this.#messages.said('answer', textParts(event.message), 'event');
      case 'agent_reasoning':
        return this.#messages.said('thought', textParts(event.text), 'event');
      case 'exec_command_end':
        return this.#execution(event.call_id, event);
      case 'patch_apply_end':
        return this.#calls.settle(event.call_id, fileChangeItems(event));
      case 'mcp_tool_call_end':
        return this.#calls.settle(event.call_id, mcpItems(event));
      case 'web_search_end':
        return this.#messages.webSearch(event, 'event');
      case 'thread_name_updated':
        if (this.#isPersonsOwn()) this.facts.title = nonBlankOf(event.thread_name);
        return [];
      default:
        return this.#skip(event.type);
    }
  }

  #item(item: Fields): StepContent[] {
    switch (item.type) {
      case 'UserMessage':
        return this.#messages.prompt(textParts(item.content), hasImage(item.content), 'item');
      case 'AgentMessage':
        return this.#messages.said('answer', [textParts(item.content).join('')], 'item');
      case 'Reasoning':
        return this.#messages.said('thought', textParts(item.summary_text), 'item');
      case 'Plan':
        return this.#messages.said('plan', textParts(item.text), 'item');
      case 'CommandExecution':
        return this.#execution(item.id, item);
      case 'FileChange':
        return this.#calls.settle(item.id, fileChangeItems(item));
      case 'McpToolCall':
        return this.#calls.settle(item.id, mcpItems(item));
      case 'WebSearch':
        return this.#messages.webSearch(item, 'item');
      default:
        // Where the call itself is logged, its input and output say more.
        return NOISE.has(textOf(item.type) ?? '') || this.#calls.has(item.id) ? [] : this.#otherItem(item);
    }
  }

  #responseItem(item: Fields, bare: boolean): StepContent[] {
    if (item.role === 'user') return this.#toldToModel(item.content, bare);
    if (item.role === 'assistant' || item.call_id || item.type === 'reasoning') this.#tokens.noteModelOutput();
    switch (item.type) {
      case 'message':
        return bare && item.role === 'assistant'
          ? this.#messages.said('answer', [textParts(item.content).join('')], 'response')
          : [];
      case 'reasoning':
        return bare ? this.#messages.said('thought', textParts(item.summary), 'response') : [];
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call':
      case 'tool_search_call':
        return this.#calls.start(item, this.#cwd);
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'tool_search_output':
        return this.#calls.finish(item);
      case 'web_search_call':
        return this.#messages.webSearch(item, 'response');
      case 'image_generation_call':
        return this.#calls.has(item.id) ? [] : this.#otherItem({ ...item, type: 'ImageGeneration' });
      default:
        return this.#skip(item.type);
    }
  }

  /** Most such messages are injected. Only the earliest generation has no other record of a prompt. */
  #toldToModel(content: unknown, bare: boolean): StepContent[] {
    const parts = textParts(content);
    const [first = ''] = parts;
    const command = personsCommand(first);
    if (command) return this.#messages.shellCommand(command, 'response');
    if (!bare) return [];
    const context = parts.find((part) => part.startsWith('<environment_context>'));
    this.#moveTo(nonBlankOf(insideTag(context ?? '', 'cwd')));
    return this.#messages.prompt(parts, hasImage(content), 'response');
  }

  #execution(id: unknown, execution: Fields): StepContent[] {
    const items = executionItems(execution);
    this.folders.add(folderOf(execution));
    this.#turns.noteRun(items[0]?.text ?? null, folderOf(execution), items[0]?.output ?? '');
    if (execution.source === 'user_shell') return this.#messages.shellCommand(items, 'item');
    return execution.source === 'unified_exec_interaction' ? [] : this.#calls.settle(id, items);
  }

  /** An image's `result` is the image. */
  #otherItem({ type, id, status, result: _, ...input }: Fields): StepContent[] {
    const tool = textOf(type);
    if (!TOOL_ITEMS.includes(tool ?? '')) this.#report.unknown(tool ?? '');
    const ending = status === 'failed' ? 'failed' : 'done';
    return this.#calls.settle(id, callItems({ type: 'other', tool, input }, { ending }));
  }

  #moveTo(cwd: string | null): void {
    this.#cwd = cwd ?? this.#cwd;
    this.folders.add(cwd);
    if (this.#isPersonsOwn()) this.facts.projectDir ??= cwd;
  }

  #isPersonsOwn(): boolean {
    return this.#thread.startedBy === null && !this.#turns.copying;
  }

  #skip(type: unknown): StepContent[] {
    const name = textOf(type) ?? '';
    if (!NOISE.has(name)) this.#report.unknown(name);
    return [];
  }
}

/** Its type is `image`, `local_image` or `input_image`. */
function hasImage(content: unknown): boolean {
  return listOf(content).some((part) => /image$/i.test(textOf(fieldsOf(part).type) ?? ''));
}
