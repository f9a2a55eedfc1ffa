import type { Item, Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { OpenCalls } from '../calls/open-calls.js';
import { compactionCause, failureItem } from '../decoders/dialogue.js';
import { insideTag } from '../decoders/prompt-text.js';
import { asInherited, firstUpdate, laterUpdate, type Moment, recordName, type StepContent } from '../decoders/steps.js';
import { SubagentNames } from '../decoders/subagent-names.js';
import { type Fields, fieldsOf, idOf, isFields, isoTimeOf, nonBlankOf, textOf } from '../io/fields.js';
import { isInjected, messageItems } from './prompts.js';
import { Shells } from './shells.js';
import { PERSONS_SHELL, toolItems } from './tools.js';
import { callItem, RunTotals } from './usage.js';

interface LogEvent extends Moment {
  readonly name: string;
  readonly data: Fields;
  readonly subagent: string | null;
}

interface LogFacts {
  projectDir?: string | null;
  gitBranch?: string | null;
  createdAt?: number | null;
  forkedFrom?: string;
}

/** Known types of event that may hold no history, such as a message that the program put in. Several repeat the conversation. */
const NOISE =
  /^(?:abort$|user\.message$|(?:session|model|permission|hook|skill|system|subagent|instruction|user_input|elicitation|human_response|exit_plan_mode|external_tool|tool_search|workflow)\.|assistant\.(?:turn_|intent|usage|fusion_)|tool\.execution_)/;
const WORKING_FOLDER = /^\* Current working directory: (.+)$/m;
const FORK_NOTE = /^Forked from .*\(([^()\s]+)\) as .*\(([^()\s]+)\)\.$/s;

/** Turns the events of one session, its sub-agents included, into updates. */
export class EventLog {
  /** They are held until the log ends, since a fork is marked only after its copy. */
  updates: Update[] = [];
  readonly facts: LogFacts = {};
  /** Each folder that the session or a sub-agent was in. */
  readonly folders = new Set<string | null>();
  /** The program's own messages, which an archive can hold as prompts. */
  readonly injected: string[] = [];

  readonly #id: string;
  readonly #report: ReadReport;
  readonly #seen = new Set<string>();
  readonly #names = new SubagentNames();
  /** By the id of the sub-agent, and by that of the call that started it. */
  readonly #subagents = new Map<string | null, string>();
  /** Each agent has shells of its own, which end with the run. */
  readonly #shells = new Map<string | null, Shells>();
  /** Only a call's first event names the tool. */
  readonly #calls = new OpenCalls(toolItems);
  readonly #totals = new RunTotals();
  /** Holds the current run's tokens, where its calls have no records of their own. */
  #runStep: string | null = null;
  #lastThought: string | null = null;
  #branch: string | null = null;

  constructor(id: string, report: ReadReport) {
    this.#id = id;
    this.#report = report;
  }

  add(record: Fields, ordinal: number): void {
    const type = textOf(record.type) ?? '';
    const data = fieldsOf(record.data);
    const time = isoTimeOf(record.timestamp);
    const name = recordName(idOf(record.id), time, record);
    const agentId = idOf(record.agentId ?? data.parentToolCallId ?? fieldsOf(data.usage).parentToolCallId);
    if (type === 'subagent.started') {
      const started = this.#names.of(idOf(record.agentId) ?? name, nonBlankOf(data.agentName));
      for (const id of [idOf(record.agentId), idOf(data.toolCallId)]) this.#subagents.set(id, started);
    }
    const subagent = agentId === null ? null : (this.#subagents.get(agentId) ?? this.#names.of(agentId));
    const isRepeat = this.#seen.has(name);
    this.#seen.add(name);
    if (!isRepeat && this.#handle(type, { name, data, time, ordinal, subagent })) return;
    if (!isRepeat && !NOISE.test(type)) this.#report.unknown(type);
    this.#report.ignored++;
  }

  /** False for a type that gives nothing. */
  #handle(type: string, event: LogEvent): boolean {
    const { data } = event;
    switch (type) {
      case 'session.start':
      case 'session.resume':
        this.folders.add(nonBlankOf(fieldsOf(data.context).cwd));
        this.#startRun(event);
        break;
      case 'session.shutdown':
        this.#setRunUsage(this.#totals.shutDown(data.modelMetrics), event);
        this.#runStep = null;
        break;
      case 'session.usage_record':
        this.#setRunUsage(this.#totals.addRecord(), event);
        this.#push(event, [callItem(fieldsOf(data.usage), data)]);
        break;
      case 'session.model_change':
      case 'session.auto_mode_resolved':
        this.#useModel(event, data.newModel ?? data.chosenModel);
        return false;
      case 'session.info':
        return this.#noteFork(data);
      case 'user.message':
        return this.#addMessage(event);
      case 'session.context_changed':
        this.folders.add(nonBlankOf(data.cwd));
        if (event.subagent === null) this.#noteContext(data);
        return false;
      case 'system.message': {
        // The start of a log of 2025 names no folder.
        const folder = folderIn(textOf(data.content) ?? '');
        if (event.subagent === null) this.facts.projectDir ??= folder;
        this.folders.add(folder);
        return false;
      }
      case 'system.notification':
        return this.#revise(this.#shellsOf(event).noticed(fieldsOf(data.kind)), event);
      case 'assistant.message':
        this.#think(event, data.reasoningText);
        this.#push(event, [{ kind: 'answer', text: textOf(data.content) }]);
        this.#useModel(event, data.model);
        this.#setRunUsage(this.#totals.addMessage(data), event);
        break;
      case 'assistant.reasoning':
        this.#think(event, data.content);
        break;
      case 'session.task_complete':
        this.#push(event, [{ kind: 'result', text: textOf(data.summary) }]);
        break;
      case 'tool.user_requested':
      case 'tool.execution_start':
        this.#startCall(event);
        break;
      case 'tool.execution_complete':
        return this.#completeCall(event);
      case 'session.compaction_complete':
        this.#push(event, compactionItems(data, this.#totals.model));
        break;
      case 'session.error':
      case 'subagent.failed': {
        const text = nonBlankOf(data.message) ?? nonBlankOf(data.error);
        this.#push(event, [failureItem(text, data.errorType)]);
        break;
      }
      default:
        return false;
    }
    return true;
  }

  /** Begins a step, and gives its name. */
  #push(event: LogEvent, items: readonly Item[], part = ''): string {
    const step = event.name + part;
    this.updates.push({ ...firstUpdate({ step, items }, event, event.subagent), branch: this.#branch });
    return step;
  }

  /** False if there is no step to revise. */
  #revise(steps: readonly StepContent[], event: LogEvent): boolean {
    for (const step of steps) this.updates.push(laterUpdate(step, event));
    return steps.length > 0;
  }

  #addMessage(event: LogEvent): boolean {
    if (event.subagent !== null) return false;
    const injected = isInjected(event.data);
    if (injected) this.injected.push(event.name);
    else this.#push(event, messageItems(event.data));
    return !injected;
  }

  /** A change of folder is logged twice, and only the second time with its branch. */
  #noteContext({ cwd, branch, pendingGitContext }: Fields): void {
    if (nonBlankOf(cwd) !== null && pendingGitContext !== true) this.#branch = nonBlankOf(branch);
  }

  #startRun({ data, subagent }: LogEvent): void {
    if (subagent !== null) return;
    const { cwd, branch } = fieldsOf(data.context);
    this.facts.projectDir ??= nonBlankOf(cwd);
    this.facts.gitBranch ??= nonBlankOf(branch);
    this.facts.createdAt ??= isoTimeOf(data.startTime);
    this.#noteContext(fieldsOf(data.context));
    this.#shells.clear();
    this.#totals.useModel(data.selectedModel);
    this.#totals.startRun();
    this.#runStep = null;
  }

  /** A sub-agent can have a model of its own. */
  #useModel({ subagent }: LogEvent, name: unknown): void {
    if (subagent === null) this.#totals.useModel(name);
  }

  /** One step holds first what the run's messages tell and then its totals, so that the archive never has both. */
  #setRunUsage(items: readonly Item[], event: LogEvent): void {
    if (this.#runStep) this.updates.push(laterUpdate({ step: this.#runStep, items, mode: 'replace' }, event));
    else if (items.length > 0) this.#runStep = this.#push({ ...event, subagent: null }, items, ':usage');
  }

  /** A fork is a copy of its parent's log, followed by a note that names both. */
  #noteFork({ infoType, message }: Fields): boolean {
    const [, parent, fork] = (infoType === 'fork' && FORK_NOTE.exec(textOf(message) ?? '')) || [];
    if (fork !== this.#id) return false;
    this.facts.forkedFrom = `copilot:${parent}`;
    this.updates = this.updates.map(asInherited);
    this.#totals.startRun();
    this.#runStep = null;
    return true;
  }

  /** A thought can be logged both as an event and on the message. */
  #think(event: LogEvent, value: unknown): void {
    const text = nonBlankOf(value);
    if (text !== null && text !== this.#lastThought) this.#push(event, [{ kind: 'thought', text }], ':thought');
    this.#lastThought = text;
  }

  #startCall(event: LogEvent): void {
    const id = idOf(event.data.toolCallId);
    // The person's own command can be announced by both kinds of event.
    if (this.#calls.awaited(id)?.toolName === PERSONS_SHELL) return;
    this.#push(
      event,
      this.#calls.start(this.#calls.awaited(id) ? ownCallId(event) : this.#callId(event), event.name, event.data).items,
    );
  }

  #callId(event: LogEvent): string | null {
    return this.#calls.awaited(ownCallId(event)) ? ownCallId(event) : idOf(event.data.toolCallId);
  }

  #completeCall(event: LogEvent): boolean {
    const id = this.#callId(event);
    const call = this.#calls.awaited(id);
    const [finished] = this.#calls.finish(id, event.data);
    if (!call || !finished) return false;
    return this.#revise([finished, ...this.#shellsOf(event).completed(finished.step, call, event.data)], event);
  }

  #shellsOf({ subagent }: LogEvent): Shells {
    const shells = this.#shells.get(subagent) ?? new Shells();
    this.#shells.set(subagent, shells);
    return shells;
  }
}

/** Agents that work side by side can each have a call open under one id, if that is only a counter. */
function ownCallId({ data, subagent }: LogEvent): string {
  return `${subagent} ${idOf(data.toolCallId)}`;
}

/** The person's own instructions stand in the same message, outside this part. */
function folderIn(systemPrompt: string): string | null {
  return nonBlankOf(WORKING_FOLDER.exec(insideTag(systemPrompt, 'environment_context') ?? '')?.[1]?.trim());
}

/** The call that wrote the summary is counted nowhere else. */
function compactionItems(data: Fields, model: string | null): Item[] {
  const compaction: Item = {
    kind: 'compaction',
    status: data.success === false ? 'failed' : null,
    text: textOf(data.summaryContent),
    summary: compactionCause(data.trigger, data.preCompactionTokens),
  };
  return isFields(data.compactionTokensUsed)
    ? [compaction, callItem({ model, ...data.compactionTokensUsed })]
    : [compaction];
}
