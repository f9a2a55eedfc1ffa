import type { Item, Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { UNSTATED } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { OpenCalls } from '../calls/open-calls.js';
import { contentText, textParts } from '../decoders/content-text.js';
import { compactionCause, failureItem } from '../decoders/dialogue.js';
import { isUnique, laterUpdate } from '../decoders/steps.js';
import { type Fields, fieldsOf, idOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { type LogLine, logLine, type Seen, startOn } from './log-line.js';
import { countModelCall, NO_MODEL } from './model-calls.js';
import { FACT_TYPES, NOISE_TYPES } from './noise.js';
import { type ToolCall, type ToolResult, toolItems, toolResult } from './tools.js';
import { readUserText, summaryIn } from './user-text.js';

const CONVERSATION_TYPES: ReadonlySet<string> = new Set(['user', 'assistant', 'system', 'attachment']);

/** Turns the lines of one log into updates, in the order of the file. Branches that were abandoned stay in. */
export class Transcript {
  /** The first update of each step. These alone decide the order. */
  readonly starts: Update[] = [];
  /** What a sub-agent was told first. It is no prompt: the call that started the sub-agent has it. */
  task: string | null = null;
  /** No tool was called. */
  isIdle = true;

  readonly #seen: Seen;
  readonly #subagent: string | null;
  readonly #report: ReadReport;
  /** What later lines add to steps, which may have begun in another log. */
  readonly #revisions: Update[] = [];
  readonly #taskSubjects = new Map<string, string>();
  /** Nearly every call gets its result, so until then it only holds its place. Spelling out its input would be wasted. */
  readonly #calls = new OpenCalls<ToolCall, ToolResult>((call, result) =>
    result ? toolItems(call, result, this.#taskSubjects) : [],
  );
  readonly #unanswered = new Map<string, { readonly call: ToolCall; readonly line: LogLine }>();
  /** Steps whose text is on a later line. */
  #compaction: { readonly step: string; readonly cause: string | null } | null = null;
  #shellCommand: { readonly step: string; readonly command: string } | null = null;

  constructor(seen: Seen, subagent: string | null, report: ReadReport) {
    this.#seen = seen;
    this.#subagent = subagent;
    this.#report = report;
  }

  /** Takes the next line. False if it is noise, of an unknown type, or a repeat. */
  add(record: Fields, ordinal: number): boolean {
    const type = textOf(record.type) ?? '';
    if (FACT_TYPES.has(type)) return true;
    if (!CONVERSATION_TYPES.has(type)) {
      if (!NOISE_TYPES.has(type)) this.#report.unknown(type);
      this.#report.ignored++;
      return false;
    }
    const line = logLine(record, ordinal);
    const isNew = !this.#seen.lines.has(line.name);
    this.#seen.lines.add(line.name);
    if (!isNew) this.#report.ignored++;
    else if (type === 'assistant') this.#assistant(line);
    else if (type === 'user') this.#user(line);
    else this.#notice(line);

    const call = type === 'assistant' ? countModelCall(line, this.#seen) : null;
    if (call?.isNew) this.#push(call.step, call.items, line);
    else if (call) this.#revise(call.step, call.items, line);
    return isNew;
  }

  /** Ends the log: the calls that have no result are running. Gives what was added to steps after their start. */
  finish(): Update[] {
    for (const [step, { call, line }] of this.#unanswered)
      this.#revise(step, toolItems(call, null, this.#taskSubjects), line);
    return this.#revisions;
  }

  /** The tool of the call with this id, while its result has not come. */
  awaitedTool(callId: string): string | null {
    return this.#calls.awaited(callId)?.tool ?? null;
  }

  /** The first releases kept sub-agents' lines in the session's own log. */
  #subagentOf({ record }: LogLine): string | null {
    return this.#subagent ?? (record.isSidechain === true ? 'agent' : null);
  }

  #push(step: string, items: readonly Item[], line: LogLine): void {
    this.starts.push(startOn(line, { step, items }, this.#subagentOf(line)));
  }

  #revise(step: string, items: readonly Item[], line: LogLine): void {
    this.#revisions.push(laterUpdate({ step, items }, line));
  }

  #assistant(line: LogLine): void {
    const { message, isApiErrorMessage, error, apiErrorType } = line.record;
    const { content, model } = fieldsOf(message);
    if (isApiErrorMessage === true) {
      const code = nonBlankOf(apiErrorType) ?? (error === 'unknown' ? null : nonBlankOf(error));
      this.#push(line.name, [failureItem(contentText(content), code)], line);
      return;
    }
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content);
    for (const [index, value] of blocks.entries()) {
      const block = fieldsOf(value);
      const name = `${line.name}:${index}`;
      if (block.type === 'tool_use') this.#call(block, name, line);
      else if (block.type === 'thinking') this.#push(name, [{ kind: 'thought', text: textOf(block.thinking) }], line);
      else if (block.type === 'text' && model !== NO_MODEL)
        this.#push(name, [{ kind: 'answer', text: textOf(block.text) }], line);
      else if (block.type !== 'text' && block.type !== 'redacted_thinking')
        this.#report.unknown(`block.${textOf(block.type)}`);
    }
  }

  #call(block: Fields, blockName: string, line: LogLine): void {
    const id = idOf(block.id);
    const name = isUnique(id) ? id : blockName;
    if (this.#seen.toolCalls.has(name)) return;
    this.#seen.toolCalls.add(name);
    this.isIdle = false;
    const call = { tool: nonBlankOf(block.name), input: fieldsOf(block.input) };
    const { items } = this.#calls.start(id, name, call);
    this.#push(name, items, line);
    if (items.length === 0) this.#unanswered.set(name, { call, line });
  }

  #user(line: LogLine): void {
    const { message, toolUseResult, isMeta, isCompactSummary, promptSource } = line.record;
    const { content } = fieldsOf(message);
    const results = listOf(content).filter((block) => fieldsOf(block).type === 'tool_result');
    // The structured form belongs to the line, so beside several results there is no telling whose it is.
    for (const block of results) this.#result(fieldsOf(block), results.length === 1 ? toolUseResult : null, line);

    if (isCompactSummary === true) this.#summary(summaryIn(contentText(content) ?? ''), line);
    else if (isMeta === true || promptSource === 'system') this.#report.ignored++;
    else this.#userText(textParts(content), line);
  }

  #result(block: Fields, details: unknown, line: LogLine): void {
    for (const { step, items } of this.#calls.finish(idOf(block.tool_use_id) ?? '', toolResult(block, details))) {
      this.#unanswered.delete(step);
      this.#revise(step, items, line);
    }
  }

  #userText(parts: readonly string[], line: LogLine): void {
    if (parts.length === 0) return;
    if (this.#subagentOf(line) !== null) {
      this.task ??= parts.join('\n');
      return;
    }
    const text = readUserText(parts);
    if (text.type === 'said') this.#push(line.name, text.items, line);
    else if (text.type === 'shell') {
      this.#shellCommand = { step: line.name, command: text.command };
      this.#push(line.name, callItems({ type: 'run', command: text.command, byPerson: true }, UNSTATED), line);
    } else if (text.type === 'shell-output' && this.#shellCommand) {
      const { step, command } = this.#shellCommand;
      this.#revise(
        step,
        callItems({ type: 'run', command, byPerson: true }, { ...UNSTATED, output: text.output }),
        line,
      );
      this.#shellCommand = null;
    } else this.#report.ignored++;
  }

  /** Of `system` and `attachment` lines, all but two are injected context or the program's own notes. */
  #notice(line: LogLine): void {
    const { subtype, compactMetadata, attachment } = line.record;
    const { type, prompt, isMeta } = fieldsOf(attachment);
    if (type === 'queued_command' && isMeta !== true) this.#userText(textParts(prompt), line);
    else if (subtype === 'compact_boundary') {
      const { trigger, preTokens } = fieldsOf(compactMetadata);
      this.#compaction = { step: line.name, cause: compactionCause(trigger, preTokens) };
      this.#push(line.name, [{ kind: 'compaction', summary: this.#compaction.cause }], line);
    } else this.#report.ignored++;
  }

  #summary(text: string, line: LogLine): void {
    const items: Item[] = [{ kind: 'compaction', text, summary: this.#compaction?.cause ?? null }];
    if (this.#compaction) this.#revise(this.#compaction.step, items, line);
    else this.#push(line.name, items, line);
    this.#compaction = null;
  }
}
