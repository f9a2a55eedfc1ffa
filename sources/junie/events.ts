import { hashOf } from '../../pipeline/hash.js';
import { mergeFacts } from '../../pipeline/merge/merge.js';
import type { Facts, Item, Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { decodeBlock, planIdentity } from '../decoders/blocks.js';
import { claims } from '../decoders/claim.js';
import { Occurrences } from '../decoders/occurrences.js';
import {
  type Fields,
  fieldsOf,
  idOf,
  integerOf,
  joined,
  listOf,
  numberOf,
  textOf,
  timeOf,
  wordsOf,
} from '../io/fields.js';
import { IDLE_KINDS } from './noise.js';
import { HeadlessTask, promptItem } from './prompts.js';
import { FROM_LOG, FROM_RENAME } from './ranks.js';
import type { LogRecord } from './records.js';

/** Where in the log a record stands. */
type Stamp = Pick<Update, 'ordinal'> & { readonly time: number | null };

const LIVE_STATES: ReadonlySet<unknown> = new Set(['IN_PROGRESS', 'INPUT_REQUIRED', undefined]);

/** Turns the records of one `events.jsonl`, in order, into updates. */
export class EventDecoder {
  readonly headless = new HeadlessTask();
  facts: Facts = {};

  readonly #report: ReadReport;
  readonly #occurrences = new Occurrences();
  /** Prompts that have left Junie's own history. They are archived all the same, with a status. */
  readonly #withdrawn = new Set<string>();
  /** This task's blocks that have no step id, by payload, so that their replay finds them. */
  readonly #unnamed = new Map<string, string>();
  /** The last thing that the person said, or the task's start. A plan is revised in place until the next. */
  #exchange = '';
  #taskFailed = false;

  constructor(report: ReadReport) {
    this.#report = report;
  }

  decode({ fields, ordinal }: LogRecord): Update[] {
    const stamp: Stamp = { ordinal, time: timeOf(fields.timestampMs) };
    switch (fields.kind) {
      case 'SessionA2uxEvent':
        return this.#agentEvent(fieldsOf(fields.event), stamp);
      case 'UserPromptEvent':
        return this.#prompt(fields, stamp);
      case 'UserResponseEvent':
        return this.#reply(fields, stamp, [{ kind: 'reply', text: textOf(fields.prompt) }]);
      case 'UserAsyncResponseEvent':
        return this.#reply(fields, stamp, listOf(fields.entries).map(answerItem));
      case 'UserMessagesDroppedFromHistory':
        return this.#mark(fields, stamp, 'dropped');
      case 'UserMessagesFailedInHistory':
        return this.#mark(fields, stamp, 'failed');
      case 'UserMessagesCommittedToHistory':
        return this.#mark(fields, stamp, null);
      case 'TaskStartedEvent':
        this.#beginTask(this.#nameOf(fields, stamp));
        return this.headless.sawTaskStart(ordinal, stamp.time);
      case 'AgentTaskFailedEvent':
        // It follows the event that gives the reason, if there is one.
        return this.#taskFailed ? [] : this.#failure(fields, stamp, null);
      case 'SystemMessageEvent':
        if (textOf(fields.level)?.toUpperCase() === 'ERROR')
          return this.#failure(fields, stamp, joined(fields.text, fields.details));
        break;
      case 'SessionTitleSetEvent':
        this.#claim(claims([FROM_RENAME, stamp.time ?? 0], { title: wordsOf(fields.name) }));
        return [];
      default: {
        const kind = textOf(fields.kind) ?? '';
        if (!IDLE_KINDS.has(kind)) this.#report.unknown(kind);
      }
    }
    this.#report.ignored++;
    return [];
  }

  #agentEvent(envelope: Fields, stamp: Stamp): Update[] {
    const event = fieldsOf(envelope.agentEvent);
    const subagent = subagentOf(event);
    switch (event.kind) {
      case 'LlmResponseMetadataEvent':
        // Calls are never replayed, whatever the task's state.
        return [updateOf(stamp, this.#nameOf(event, stamp), listOf(event.modelUsage).map(usageItem), subagent)];
      case 'CurrentDirectoryUpdatedEvent':
        // The first one, since the agent may move about later.
        if (!this.facts.projectDir) this.#claim(claims([FROM_LOG], { projectDir: wordsOf(event.currentDirectory) }));
        return [];
      case 'AgentTaskNameUpdatedEvent':
        if (!this.facts.title && subagent === null) this.#claim(claims([FROM_LOG], { title: wordsOf(event.name) }));
        return [];
    }
    const block = decodeBlock(event, this.#report);
    if (!block) return [];
    const { items, appends } = block;
    const replay = !LIVE_STATES.has(envelope.state);
    this.#taskFailed ||= items[0]?.kind === 'failure';
    const step = this.#stepOf(event, stamp, items[0]?.kind === 'plan', replay);
    if (replay) return [updateOf(stamp, step, items, subagent, 'replay')];
    return [updateOf(stamp, step, items, subagent, appends ? 'append' : undefined)];
  }

  #stepOf(event: Fields, stamp: Stamp, isPlan: boolean, replay: boolean): string {
    const stepId = idOf(event.stepId);
    if (stepId !== null) return `step:${stepId}`;
    if (isPlan) return `plan:${hashOf(this.#exchange, subagentOf(event), planIdentity(event))}`;
    const payload = hashOf(JSON.stringify(event));
    const step = (replay && this.#unnamed.get(payload)) || this.#nameOf(event, stamp);
    this.#unnamed.set(payload, step);
    return step;
  }

  #prompt(event: Fields, stamp: Stamp): Update[] {
    const requestId = idOf(event.requestId);
    const step = requestId === null ? this.#nameOf(event, stamp) : `prompt:${requestId}`;
    const item = promptItem(event);
    if (item.status) this.#withdrawn.add(step);
    const alias = this.headless.sawPrompt(event);
    this.#beginTask(step);
    return [{ alias, ...updateOf(stamp, step, [item]) }];
  }

  #reply(event: Fields, stamp: Stamp, items: Item[]): Update[] {
    this.#exchange = this.#nameOf(event, stamp);
    return [updateOf(stamp, this.#exchange, items)];
  }

  #mark(event: Fields, stamp: Stamp, status: string | null): Update[] {
    return listOf(event.userMessageIds).flatMap((id): Update[] => {
      const step = `prompt:${idOf(id)}`;
      if (status !== null) this.#withdrawn.add(step);
      else if (!this.#withdrawn.delete(step)) return [];
      return [updateOf(stamp, step, [{ kind: 'prompt', status }], null, 'status')];
    });
  }

  #failure(event: Fields, stamp: Stamp, text: string | null): Update[] {
    this.#taskFailed = true;
    return [updateOf(stamp, this.#nameOf(event, stamp), [{ kind: 'failure', status: 'failed', text }])];
  }

  #beginTask(name: string): void {
    this.#exchange = name;
    this.#taskFailed = false;
    this.#unnamed.clear();
  }

  #claim(facts: Facts): void {
    this.facts = mergeFacts(this.facts, facts);
  }

  /** The time is part of the name, so that an equal record in a log that was cut and grew again is a new one. */
  #nameOf(payload: Fields, { time }: Stamp): string {
    return this.#occurrences.next(hashOf(JSON.stringify(payload), time));
  }
}

/** One literal gives all updates one shape. A spread with further fields gives each its own, at several times the cost. */
function updateOf(
  { ordinal, time }: Stamp,
  step: string,
  items: readonly Item[],
  subagent: string | null = null,
  mode?: Update['mode'],
): Update {
  return { step, items, ordinal, time, subagent, mode };
}

function subagentOf(event: Fields): string | null {
  const { kind, id, name } = fieldsOf(event.agent);
  return kind === 'MainAgent' || id === 'main' ? null : (wordsOf(name) ?? wordsOf(id));
}

function answerItem(entry: unknown): Item {
  const { question, answer } = fieldsOf(entry);
  return { kind: 'reply', text: textOf(answer), summary: wordsOf(question) };
}

function usageItem(value: unknown): Item {
  const call = fieldsOf(value);
  const usage = {
    model: wordsOf(call.model)?.toWellFormed() ?? null,
    inputTokens: integerOf(call.inputTokens),
    outputTokens: integerOf(call.outputTokens),
    cacheReadTokens: integerOf(call.cacheInputTokens),
    cacheWriteTokens: integerOf(call.cacheCreateTokens),
    costUsd: numberOf(call.cost),
  };
  return { kind: 'usage', usage };
}
