import type { Item, Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { planIn } from '../../pipeline/text/speakers.js';
import { DONE, UNSTATED } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { OpenCalls } from '../calls/open-calls.js';
import { contentText, textParts } from '../decoders/content-text.js';
import { compactionCause, failureItem } from '../decoders/dialogue.js';
import { laterUpdate, namesOf } from '../decoders/steps.js';
import { type Fields, fieldsOf, idOf, isoTimeOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import type { FileState } from '../io/files.js';
import { BackgroundTasks } from './background.js';
import { type LogLine, logLine, Seen, startOn } from './log-line.js';
import { countModelCall, NO_MODEL } from './model-calls.js';
import { FACT_TYPES, NOISE_TYPES } from './noise.js';
import { apiErrorProse, thinkingIn } from './prose.js';
import { PromptQueue } from './queue.js';
import { withSavedOutput } from './saved-outputs.js';
import { SubagentNames } from './subagent-names.js';
import { endedItems, type ToolCall, type ToolResult, toolItems, toolResult } from './tools.js';
import { isHookStop, readUserText, summaryIn, type UserText } from './user-text.js';

const CONVERSATION_TYPES: ReadonlySet<string> = new Set(['user', 'assistant', 'system', 'attachment']);

/** What the logs of one session share. */
export class SharedState {
  readonly seen = new Seen();
  readonly names = new SubagentNames();
  readonly background = new BackgroundTasks();
  /** Steps that a reading of less of the log may have archived. */
  readonly repeats: string[] = [];
  readonly savedOutputs: ReadonlyMap<string, FileState>;

  constructor(savedOutputs: ReadonlyMap<string, FileState>) {
    this.savedOutputs = savedOutputs;
  }
}

interface Asked {
  readonly id: string | null;
  readonly step: string;
  readonly call: ToolCall;
}

interface Answered {
  readonly result: ToolResult;
  readonly line: LogLine;
}

/** Turns the lines of one log into updates, in the order of the file. Branches that were abandoned stay in. */
export class Transcript {
  /** The first update of each step. These alone decide the order. */
  readonly starts: Update[] = [];
  /** What a sub-agent was told first. It is no prompt: the call that started the sub-agent has it. */
  task: string | null = null;
  /** No tool was called. */
  isIdle = true;

  readonly #shared: SharedState;
  readonly #owner: string | null;
  /** Whose the current line is. */
  #subagent: string | null = null;
  #lastRecord: Fields = {};
  /** The line of the latest prompt or task. */
  #exchange = '';
  readonly #queue = new PromptQueue();
  readonly #report: ReadReport;
  /** What later lines add to steps, which may have begun in another log. */
  readonly #revisions: Update[] = [];
  readonly #taskSubjects = new Map<string, string>();
  /** Nearly every call gets its result, so until then it only holds its place. Spelling out its input would be wasted. */
  readonly #calls = new OpenCalls<Asked, Answered>((asked, answered) =>
    answered ? this.#paired(asked, answered) : [],
  );
  readonly #unanswered = new Map<string, { readonly call: ToolCall; readonly line: LogLine }>();
  /** Steps whose text is on a later line. */
  #compaction: { readonly step: string; readonly cause: string | null } | null = null;
  #shellCommand: { readonly step: string; readonly command: string } | null = null;
  /** A plan that was turned down without a word, until the agent goes on. */
  #declinedPlan: { readonly step: string; readonly call: ToolCall } | null = null;

  constructor(shared: SharedState, subagent: string | null, report: ReadReport) {
    this.#shared = shared;
    this.#owner = subagent;
    this.#report = report;
  }

  /**
   * Takes the next line. False if it is noise, of an unknown type, or a repeat.
   *
   * @param ordinal Null for a line that another log relays.
   */
  add(record: Fields, ordinal: number | null): boolean {
    const type = textOf(record.type) ?? '';
    if (type === 'queue-operation') this.#queueOperation(record, ordinal);
    if (FACT_TYPES.has(type)) return true;
    if (!CONVERSATION_TYPES.has(type)) {
      if (!NOISE_TYPES.has(type)) this.#report.unknown(type);
      this.#report.ignored++;
      return false;
    }
    const line = logLine(record, ordinal);
    const { seen, names } = this.#shared;
    this.#lastRecord = record;
    this.#subagent = this.#owner ?? (record.isSidechain === true ? names.nameOfLine(record) : null);
    const isNew = !seen.lines.has(line.name);
    seen.lines.add(line.name);
    if (type === 'user' && isPrompt(record)) this.#exchange = line.name;
    if (!isNew) this.#report.ignored++;
    else if (type === 'assistant') this.#assistant(line);
    else if (type === 'user') this.#user(line);
    else this.#notice(line);

    const call = type === 'assistant' ? countModelCall(line, seen, this.#exchange) : null;
    if (call?.isNew) this.#push(call.step, call.items, line, call.alias);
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
    return this.#calls.awaited(callId)?.call.tool ?? null;
  }

  #push(step: string, items: readonly Item[], line: LogLine, alias?: string): void {
    this.starts.push(startOn(line, { step, alias, items }, this.#subagent));
  }

  #revise(step: string, items: readonly Item[], line: LogLine): void {
    this.#revisions.push(laterUpdate({ step, items }, line.revised));
  }

  #drop(step: string): void {
    this.#revisions.push({ step, items: [], ordinal: 0, mode: 'replace' });
    this.#shared.repeats.push(step);
  }

  #assistant(line: LogLine): void {
    const { message, isApiErrorMessage, error, apiErrorType } = line.record;
    const { content, model } = fieldsOf(message);
    this.#declinedPlan = null;
    if (isApiErrorMessage === true) {
      const code = nonBlankOf(apiErrorType) ?? (error === 'unknown' ? null : nonBlankOf(error));
      const text = contentText(content);
      this.#push(line.name, [failureItem(text && apiErrorProse(text), code)], line);
      return;
    }
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content);
    for (const [index, value] of blocks.entries()) {
      const block = fieldsOf(value);
      const name = `${line.name}:${index}`;
      if (block.type === 'tool_use') this.#call(block, name, line);
      else if (block.type === 'thinking') this.#push(name, [{ kind: 'thought', text: textOf(block.thinking) }], line);
      else if (block.type === 'text' && model !== NO_MODEL) this.#answer(textOf(block.text), name, line);
      else if (block.type !== 'text' && block.type !== 'redacted_thinking')
        this.#report.unknown(`block.${textOf(block.type)}`);
    }
  }

  #answer(text: string | null, step: string, line: LogLine): void {
    const parted = thinkingIn(text ?? '');
    if (parted) this.#push(`${step}:thinking`, [{ kind: 'thought', text: parted.thought }], line);
    if (parted?.answer === '') this.#shared.repeats.push(step);
    else this.#push(step, [{ kind: 'answer', text: parted?.answer ?? text }], line);
  }

  #call(block: Fields, blockName: string, line: LogLine): void {
    const id = idOf(block.id);
    const { step: name, alias } = namesOf(id, blockName);
    const { seen, names } = this.#shared;
    if (seen.toolCalls.has(name)) return;
    seen.toolCalls.add(name);
    this.isIdle = false;
    const call = { tool: nonBlankOf(block.name), input: fieldsOf(block.input) };
    names.noteCall(id, call);
    const { items } = this.#calls.start(id, name, { id, step: name, call });
    this.#push(name, items, line, alias);
    if (items.length === 0) this.#unanswered.set(name, { call, line });
  }

  #paired({ id, step, call }: Asked, { result, line }: Answered): Item[] {
    const { names, background } = this.#shared;
    const items = toolItems(call, result, this.#taskSubjects);
    if (call.tool === 'ExitPlanMode' && items.at(-1)?.status === 'refused') this.#declinedPlan = { step, call };
    const agentId = nonBlankOf(result.details.agentId);
    if (agentId !== null) names.link(agentId, id);
    background.noteCall(step, call, result, items[0], line.revised);
    return items;
  }

  #user(line: LogLine): void {
    const { message, isMeta, isCompactSummary, promptSource, origin } = line.record;
    const { content } = fieldsOf(message);
    const results = listOf(content).filter((block) => fieldsOf(block).type === 'tool_result');
    // What the line says of a result belongs to the line, so beside several there is no telling whose it is.
    for (const block of results) this.#result(fieldsOf(block), results.length === 1 ? line.record : {}, line);

    if (isCompactSummary === true) this.#summary(summaryIn(contentText(content) ?? ''), line);
    else this.#message(content, isMeta === true || promptSource === 'system', origin, line);
  }

  #result(block: Fields, about: Fields, line: LogLine): void {
    const id = idOf(block.tool_use_id) ?? '';
    const logged = toolResult(block, about);
    const whole =
      this.awaitedTool(id) === 'Read' ? null : withSavedOutput(logged, this.#shared.savedOutputs, this.#report);
    // The saved output can be deleted before the log, and a reading without it must rank below this one.
    const moment = whole ? { ...line.revised, ordinal: line.revised.ordinal + 1 } : line.revised;
    for (const content of this.#calls.finish(id, { result: whole ?? logged, line })) {
      this.#unanswered.delete(content.step);
      this.#revisions.push(laterUpdate(content, moment));
    }
  }

  #queueOperation(record: Fields, ordinal: number | null): void {
    const { version, gitBranch } = this.#lastRecord;
    const time = isoTimeOf(record.timestamp);
    const revised = { time, ordinal: ordinal ?? 0 };
    for (const text of textParts(record.content)) this.#shared.background.noteText(text, revised);
    for (const { step, text } of this.#queue.add(record, version)) {
      const said = readUserText([text], false);
      const line = { record: { gitBranch }, name: step, time, revised };
      if (said.type === 'said') this.starts.push(startOn(line, { step, items: said.items }, null));
    }
  }

  /** Takes what stands in the person's place. Newer versions name its `origin`. */
  #message(content: unknown, isInjected: boolean, origin: unknown, line: LogLine): void {
    const parts = textParts(content);
    const hasImage = listOf(content).some((block) => fieldsOf(block).type === 'image');
    if (parts.length === 0 && !hasImage) return;
    for (const part of parts) this.#shared.background.noteText(part, line.revised);
    const text = parts.join('\n');
    this.#queue.noteLogged(text);
    if (isHookStop(text)) this.#push(`${line.name}:stopped`, [failureItem(text)], line);
    this.#noteApproval(text, line);
    if (isInjected) this.#report.ignored++;
    else if (this.#subagent !== null) this.task ??= text;
    else this.#userText(readUserText(parts, hasImage), (fieldsOf(origin).kind ?? 'human') !== 'human', line);
  }

  /** To approve a plan and clear the context, the program declines the plan and then hands it over as a prompt. */
  #noteApproval(text: string, line: LogLine): void {
    if (!this.#declinedPlan || planIn(text) === null) return;
    const { step, call } = this.#declinedPlan;
    this.#revisions.push(laterUpdate({ step, items: endedItems(call, DONE), mode: 'replace' }, line.revised));
    this.#declinedPlan = null;
  }

  #userText(text: UserText, generated: boolean, line: LogLine): void {
    if (text.type === 'said')
      this.#push(line.name, generated ? text.items.map((item) => ({ ...item, generated })) : text.items, line);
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
    const { type, prompt, isMeta, origin } = fieldsOf(attachment);
    if (type === 'queued_command') {
      const step = this.#queue.takeBack(textParts(prompt).join('\n'));
      if (step !== undefined) this.#drop(step);
      this.#message(prompt, isMeta === true, origin, line);
    } else if (subtype === 'compact_boundary') {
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

function isPrompt({ message, isMeta }: Fields): boolean {
  return isMeta !== true && !listOf(fieldsOf(message).content).some((block) => fieldsOf(block).type === 'tool_result');
}
