import { hashOf } from '../../pipeline/hash.js';
import type { Item, Update } from '../../pipeline/model.js';
import { withoutFileScheme } from '../../pipeline/paths/logged-paths.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { decodeBlock, planIdentity } from '../decoders/blocks.js';
import { attachmentItem } from '../decoders/dialogue.js';
import { RepeatCounter } from '../decoders/steps.js';
import { type Fields, fieldsOf, idOf, listOf, nonBlankOf, simpleName, textOf } from '../io/fields.js';
import { mayBeDamagedInXml, type PromptNames, promptItems, promptNamer, promptStep } from './agent-prompts.js';

/** The later version of an entry wins. With this time, the log's whole text wins over what the XML kept of it. */
const AFTER_ANY_CHAT = Number.MAX_SAFE_INTEGER;

/** Turns the records of one task log, in order, into updates. */
export class TaskDecoder {
  /** The agent that the latest record names. */
  agent: string | null = null;

  readonly #report: ReadReport;
  readonly #namePrompt = promptNamer();
  readonly #occurrences = new RepeatCounter();
  /** The step that a record id was given to. A record that returns under its id belongs there, even after a prompt. */
  readonly #byRecord = new Map<string, string>();
  /** The same for prompts. */
  readonly #prompts = new Map<string, PromptNames>();
  /** The prompt under which each `stepId` first came. */
  readonly #firstTurns = new Map<string, string>();
  #lastPrompt = '';

  constructor(report: ReadReport) {
    this.#report = report;
  }

  /** Prompts that an earlier release may have archived twice: as the XML left them, and under these names as logged. */
  get repeats(): string[] {
    return [...this.#prompts.values()].flatMap(({ step, exact }) => (step === exact ? [] : exact));
  }

  decode(record: Fields, ordinal: number): Update[] {
    const type = simpleName(record.type);
    const recordId = wrappedId(record.id);
    this.agent = wrappedId(record.agentId) ?? this.agent;
    if (type === 'ChatSessionUserPromptEvent') return [this.#prompt(record, recordId, ordinal)];
    if (type !== 'ChatSessionMessageBlockEvent') {
      this.#report.unknown(type);
      this.#report.ignored++;
      return [];
    }
    const event = fieldsOf(record.event);
    const block = decodeBlock(event, this.#report);
    if (!block) return [];
    const step = this.#stepOf(event, recordId, block.items[0]?.kind === 'plan');
    return [{ step, ordinal, items: block.items, mode: block.appends ? 'append' : undefined }];
  }

  #prompt(fields: Fields, recordId: string | null, ordinal: number): Update {
    const text = textOf(fields.prompt) ?? '';
    const record = `${recordId} ${hashOf(text)}`;
    let names = recordId === null ? undefined : this.#prompts.get(record);
    if (!names) {
      names = this.#namePrompt(text);
      this.#prompts.set(record, names);
      this.#lastPrompt = names.exact;
    }
    const items = promptItems(text, false, listOf(fields.attachments).map(attachmentIn));
    return { ...promptStep(names), ordinal, items, revisedAt: mayBeDamagedInXml(text) ? AFTER_ANY_CHAT : null };
  }

  #stepOf(event: Fields, recordId: string | null, isPlan: boolean): string {
    const stepId = idOf(event.stepId);
    if (stepId === null) {
      return this.#once(recordId, simpleName(event.kind), () =>
        isPlan
          ? `plan:${hashOf(this.#lastPrompt, planIdentity(event))}`
          : this.#occurrences.next(hashOf(JSON.stringify(event))),
      );
    }
    return this.#once(recordId, `step ${stepId}`, () => {
      // Agents number their steps afresh in each turn. A reuse is named after its turn's prompt, so that a chat which
      // was rolled back and asked something else does not overwrite the steps of the turn that it undid.
      const firstTurn = this.#firstTurns.get(stepId) ?? this.#lastPrompt;
      this.#firstTurns.set(stepId, firstTurn);
      return firstTurn === this.#lastPrompt ? `step:${stepId}` : `reuse:${hashOf(stepId, this.#lastPrompt)}`;
    });
  }

  #once(recordId: string | null, what: string, name: () => string): string {
    if (recordId === null) return name();
    const step = this.#byRecord.get(`${recordId} ${what}`) ?? name();
    this.#byRecord.set(`${recordId} ${what}`, step);
    return step;
  }
}

/** Ids are written as `{"id": …}`. */
function wrappedId(value: unknown): string | null {
  return idOf(fieldsOf(value).id) ?? idOf(value);
}

function attachmentIn(value: unknown): Item {
  const { text, url, name } = fieldsOf(value);
  return attachmentItem(nonBlankOf(url) && withoutFileScheme(String(url)), text, name ?? null);
}
