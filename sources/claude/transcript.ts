import type { Item } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { compactionCause } from '../decoders/dialogue.js';
import { isUnique, newStep, revise, type Step } from '../decoders/steps.js';
import { contentText, textParts } from '../decoders/tool-calls.js';
import { type Fields, fieldsOf, idOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { type LogLine, logLine, type Seen } from './log-line.js';
import { countModelCall, NO_MODEL } from './model-calls.js';
import { FACT_TYPES, NOISE_TYPES } from './noise.js';
import { type ToolCall, type ToolResult, toolItems } from './tools.js';
import { readUserText, summaryIn } from './user-text.js';

const CONVERSATION_TYPES: ReadonlySet<string> = new Set(['user', 'assistant', 'system', 'attachment']);
/** A result can be logged just before its call, or name a call that is not in the file. */
const MAX_EARLY_RESULTS = 32;

/** Turns the lines of one log into steps, in the order of the file. Branches that were abandoned stay in. */
export class Transcript {
  readonly steps: Step[] = [];
  /** What a sub-agent was told first. It is no prompt: the call that started the sub-agent has it. */
  task: string | null = null;
  /** No tool was called. */
  isIdle = true;

  readonly #seen: Seen;
  readonly #subagent: string | null;
  readonly #report: ReadReport;
  readonly #openCalls = new Map<string, { readonly call: ToolCall; readonly step: Step }>();
  readonly #earlyResults = new Map<string, ToolResult>();
  readonly #taskSubjects = new Map<string, string>();
  /** Steps whose text is on a later line. */
  #compaction: Step | null = null;
  #shellCommand: Step | null = null;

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

    const call = type === 'assistant' ? countModelCall(line, this.#subagentOf(line), this.#seen) : null;
    if (call) this.steps.push(call);
    return isNew;
  }

  /** The tool of the call with this id, while its result has not come. */
  awaitedTool(callId: string): string | null {
    return this.#openCalls.get(callId)?.call.name ?? null;
  }

  /** The first releases kept sub-agents' lines in the session's own log. */
  #subagentOf({ record }: LogLine): string | null {
    return this.#subagent ?? (record.isSidechain === true ? 'agent' : null);
  }

  #push(name: string, items: readonly Item[], line: LogLine): Step {
    const step = newStep(name, items, line, this.#subagentOf(line));
    this.steps.push(step);
    return step;
  }

  #assistant(line: LogLine): void {
    const { message, isApiErrorMessage, error, apiErrorType } = line.record;
    const { content, model } = fieldsOf(message);
    if (isApiErrorMessage === true) {
      const code = nonBlankOf(apiErrorType) ?? (error === 'unknown' ? null : nonBlankOf(error));
      this.#push(line.name, [{ kind: 'failure', status: 'failed', text: contentText(content), tool: code }], line);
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
    const call = { name: nonBlankOf(block.name), input: fieldsOf(block.input) };
    const result = this.#earlyResults.get(name) ?? null;
    const step = this.#push(name, toolItems(call, result, this.#taskSubjects), line);
    if (result) this.#earlyResults.delete(name);
    else if (id !== null) this.#openCalls.set(id, { call, step });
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
    const id = idOf(block.tool_use_id) ?? '';
    const result = { failed: block.is_error === true, text: contentText(block.content), details: fieldsOf(details) };
    const open = this.#openCalls.get(id);
    if (open) {
      this.#openCalls.delete(id);
      revise(open.step, toolItems(open.call, result, this.#taskSubjects), line);
    } else {
      this.#earlyResults.set(id, result);
      const [oldest = ''] = this.#earlyResults.keys();
      if (this.#earlyResults.size > MAX_EARLY_RESULTS) this.#earlyResults.delete(oldest);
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
    else if (text.type === 'shell')
      this.#shellCommand = this.#push(line.name, [{ kind: 'command', text: text.command }], line);
    else if (text.type === 'shell-output' && this.#shellCommand) {
      revise(this.#shellCommand, [{ ...this.#shellCommand.items[0], kind: 'command', output: text.output }], line);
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
      this.#compaction = this.#push(
        line.name,
        [{ kind: 'compaction', summary: compactionCause(trigger, preTokens) }],
        line,
      );
    } else this.#report.ignored++;
  }

  #summary(text: string, line: LogLine): void {
    const step = this.#compaction ?? this.#push(line.name, [], line);
    revise(step, [{ ...step.items[0], kind: 'compaction', text }], line);
    this.#compaction = null;
  }
}
