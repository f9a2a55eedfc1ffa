import { hashOf } from '../../pipeline/hash.js';
import { mergeFacts } from '../../pipeline/merge/merge.js';
import type { Facts, Item, Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { decodeBlock, planIdentity } from '../decoders/blocks.js';
import { claims } from '../decoders/claim.js';
import { failureItem, replyItem } from '../decoders/dialogue.js';
import { RepeatCounter } from '../decoders/steps.js';
import { SubagentNames } from '../decoders/subagent-names.js';
import { type Fields, fieldsOf, idOf, joined, listOf, nonBlankOf, textOf, timeOf } from '../io/fields.js';
import { HeadlessTask } from './headless-task.js';
import { modelCallItem, promptItem, typedCommand } from './items.js';
import { IDLE_KINDS } from './noise.js';
import { Origins } from './origins.js';
import { FROM_LOG, FROM_RENAME } from './ranks.js';
import type { LogRecord } from './records.js';
import { LogClock } from './times.js';

/** Where in the log a record stands. */
interface Stamp {
  readonly ordinal: number;
  readonly time: number | null;
  /** `timestampMs` as it stands. Names are made from it, so they do not depend on how it is read. */
  readonly logged: number | null;
}

const LIVE_STATES: ReadonlySet<unknown> = new Set(['IN_PROGRESS', 'INPUT_REQUIRED', undefined]);

/** Turns the records of one `events.jsonl`, in order, into updates. */
export class EventDecoder {
  readonly headless = new HeadlessTask();
  facts: Facts = {};
  /** Each folder that the agent moved to. */
  readonly folders = new Set<string | null>();

  readonly #report: ReadReport;
  readonly #clock: LogClock;
  readonly #occurrences = new RepeatCounter();
  readonly #subagents = new SubagentNames();
  readonly #origins = new Origins();
  /** Prompts that have left Junie's own history. They are archived all the same, with a status. */
  readonly #withdrawn = new Set<string>();
  /** This task's blocks that have no step id, by payload, so that their replay finds them. */
  readonly #unnamed = new Map<string, string>();
  /** The last thing that the person said, or the task's start. A plan is revised in place until the next. */
  #exchange = '';
  #taskFailed = false;
  /** The shell command that the latest prompt was, if it was one. */
  #typed: string | null = null;

  constructor(report: ReadReport, clock = new LogClock()) {
    this.#clock = clock;
    this.#report = report;
  }

  decode({ fields, ordinal }: LogRecord): Update[] {
    const { timestampMs, kind, requestId, taskId } = fields;
    const turnId = kind === 'UserPromptEvent' ? requestId : kind === 'TaskStartedEvent' ? taskId : null;
    const time = this.#clock.timeOf(timestampMs, textOf(turnId), ordinal);
    const stamp: Stamp = { ordinal, time, logged: timeOf(timestampMs) };
    switch (kind) {
      case 'SessionA2uxEvent':
        return this.#agentEvent(fieldsOf(fields.event), stamp);
      case 'UserPromptEvent':
        return this.#prompt(fields, stamp);
      case 'UserResponseEvent':
        return this.#reply(fields, stamp, [{ kind: 'reply', text: textOf(fields.prompt) }]);
      case 'UserAsyncResponseEvent':
        return this.#reply(
          fields,
          stamp,
          listOf(fields.entries)
            .map(fieldsOf)
            .map(({ question, answer }) => replyItem(question, answer)),
        );
      case 'UserMessagesDroppedFromHistory':
        return this.#mark(fields, stamp, 'dropped');
      case 'UserMessagesFailedInHistory':
        return this.#mark(fields, stamp, 'failed');
      case 'UserMessagesCommittedToHistory':
        return this.#mark(fields, stamp, null);
      case 'TaskStartedEvent':
        this.#beginTask(this.#nameOf(fields, stamp));
        this.#origins.ofTask(idOf(taskId), stamp.logged);
        return this.headless.sawTaskStart(ordinal, stamp.time);
      case 'AgentTaskFailedEvent':
        // It follows the event that gives the reason, if there is one.
        return this.#taskFailed ? [] : this.#failure(fields, stamp, null);
      case 'SystemMessageEvent':
        if (textOf(fields.level)?.toUpperCase() === 'ERROR')
          return this.#failure(fields, stamp, joined(fields.text, fields.details));
        break;
      case 'SessionTitleSetEvent':
        this.#claim(claims([FROM_RENAME, stamp.time ?? 0], { title: nonBlankOf(fields.name) }));
        return [];
      default: {
        const name = textOf(kind) ?? '';
        if (!IDLE_KINDS.has(name)) this.#report.unknown(name);
      }
    }
    this.#report.ignored++;
    return [];
  }

  #agentEvent(envelope: Fields, stamp: Stamp): Update[] {
    const event = fieldsOf(envelope.agentEvent);
    const subagent = this.#subagentOf(event);
    switch (event.kind) {
      case 'LlmResponseMetadataEvent':
        // Calls are never replayed, whatever the task's state.
        return [this.#unnamedUpdate(event, stamp, listOf(event.modelUsage).map(modelCallItem), subagent)];
      case 'CurrentDirectoryUpdatedEvent':
        this.folders.add(nonBlankOf(event.currentDirectory));
        // The first one, since the agent may move about later.
        if (!this.facts.projectDir) this.#claim(claims([FROM_LOG], { projectDir: nonBlankOf(event.currentDirectory) }));
        return [];
      case 'AgentTaskNameUpdatedEvent':
        if (!this.facts.title && subagent === null) this.#claim(claims([FROM_LOG], { title: nonBlankOf(event.name) }));
        return [];
    }
    const block = decodeBlock(event, this.#report);
    if (!block) return [];
    const { appends } = block;
    const [first] = block.items;
    const byPerson = this.#typed !== null && first?.kind === 'command' && first.text?.trim() === this.#typed;
    const items = byPerson ? [{ ...first, byPerson }] : block.items;
    const replay = !LIVE_STATES.has(envelope.state);
    this.#taskFailed ||= items[0]?.kind === 'failure';
    const stepId = idOf(event.stepId);
    const step = stepId === null ? this.#nameBlock(event, stamp, items[0]?.kind === 'plan', replay) : `step:${stepId}`;
    const origin = stepId === null ? this.#origins.ofUnnamed(step) : this.#origins.ofStep(stepId, stamp.logged);
    if (replay) return [updateOf(stamp, step, origin, items, subagent, 'replay')];
    return [updateOf(stamp, step, origin, items, subagent, appends ? 'append' : undefined)];
  }

  #subagentOf(event: Fields): string | null {
    const name = agentName(event);
    return name && this.#subagents.of(idOf(fieldsOf(event.agent).id) ?? name, name);
  }

  /** Names a block that has no step id. */
  #nameBlock(event: Fields, stamp: Stamp, isPlan: boolean, replay: boolean): string {
    if (isPlan) return `plan:${hashOf(this.#exchange, agentName(event), planIdentity(event))}`;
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
    this.#typed = typedCommand(event);
    const alias = this.headless.sawPrompt(event);
    this.#beginTask(step);
    return [{ alias, ...updateOf(stamp, step, this.#origins.ofTask(requestId, stamp.logged), [item]) }];
  }

  #reply(event: Fields, stamp: Stamp, items: Item[]): Update[] {
    const update = this.#unnamedUpdate(event, stamp, items);
    this.#exchange = update.step;
    return [update];
  }

  #mark(event: Fields, stamp: Stamp, status: string | null): Update[] {
    return listOf(event.userMessageIds).flatMap((id): Update[] => {
      const step = `prompt:${idOf(id)}`;
      if (status !== null) this.#withdrawn.add(step);
      else if (!this.#withdrawn.delete(step)) return [];
      return [updateOf(stamp, step, undefined, [{ kind: 'prompt', status }], null, 'status')];
    });
  }

  #failure(event: Fields, stamp: Stamp, text: string | null): Update[] {
    this.#taskFailed = true;
    return [this.#unnamedUpdate(event, stamp, [failureItem(text)])];
  }

  #unnamedUpdate(event: Fields, stamp: Stamp, items: Item[], subagent: string | null = null): Update {
    const step = this.#nameOf(event, stamp);
    return updateOf(stamp, step, this.#origins.ofUnnamed(step), items, subagent);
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
  #nameOf(payload: Fields, { logged }: Stamp): string {
    return this.#occurrences.next(hashOf(JSON.stringify(payload), logged));
  }
}

/** One literal gives all updates one shape. A spread with further fields gives each its own, at several times the cost. */
function updateOf(
  { ordinal, time }: Stamp,
  step: string,
  origin: string | undefined,
  items: readonly Item[],
  subagent: string | null = null,
  mode?: Update['mode'],
): Update {
  return { step, origin, items, ordinal, time, subagent, mode };
}

function agentName(event: Fields): string | null {
  const { kind, id, name } = fieldsOf(event.agent);
  return kind === 'MainAgent' || id === 'main' ? null : (nonBlankOf(name) ?? nonBlankOf(id));
}
