import { hashOf } from '../../../pipeline/hash.js';
import type { Item, Update } from '../../../pipeline/model.js';
import type { ReadReport } from '../../../pipeline/read-report.js';
import { OpenCalls } from '../../calls/open-calls.js';
import { failureItem } from '../../decoders/dialogue.js';
import { RepeatCounter } from '../../decoders/steps.js';
import { cacheInclusiveUsageItem } from '../../decoders/usage.js';
import { type Fields, fieldsOf, idOf, isFields, listOf, nonBlankOf, textOf, timeOf } from '../../io/fields.js';
import { toolItems } from './tools.js';
import { endsConvertedTask, isProgramsMessage, userItems } from './user-text.js';

const SILENT_BLOCKS = ['image', 'redacted_thinking'];

/** Turns the messages of one file into updates. */
export class Conversation {
  updates: Update[] = [];
  /** Null for the session's own file. */
  readonly #agentFile: string | null;
  readonly #servedByDefault: Fields;
  readonly #report: ReadReport;
  readonly #occurrences = new RepeatCounter();
  #calls = new OpenCalls(toolItems);
  #ordinal = 0;

  constructor(agentFile: string | null, manifest: Fields, report: ReadReport) {
    this.#agentFile = agentFile;
    this.#servedByDefault = { model: manifest.model, seller: manifest.provider };
    this.#report = report;
  }

  add(message: Fields): void {
    this.#ordinal++;
    const { role, content, metrics } = message;
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content).map(fieldsOf);
    const put = this.#writerFor(message);
    if (role === 'user') this.#addUsers(blocks, fieldsOf(message.metadata), put);
    else if (role === 'assistant') this.#addAssistants(blocks, fieldsOf(message.metadata), put);
    else this.#report.unknown(textOf(role) ?? '');
    if (role !== 'assistant' || !isFields(metrics)) return;
    const { id, provider } = fieldsOf(message.modelInfo);
    const served = nonBlankOf(id) ? { model: id, seller: provider } : this.#servedByDefault;
    put('usage', [cacheInclusiveUsageItem({ ...metrics, ...served, calls: 1, costUsd: metrics.cost })]);
  }

  /** Gives a function that adds a step for a part of this message. Forks and restored checkpoints keep its id and time. */
  #writerFor({ id, ts, content }: Fields): Writer {
    const time = timeOf(ts);
    const name = this.#occurrences.next(idOf(id) ?? hashOf(time, JSON.stringify(content ?? null)));
    const isTraceable = idOf(id) !== null || time !== null;
    return (part, items) => {
      const step = `${this.#agentFile ?? ''}/${name} ${part}`;
      this.updates.push({
        step,
        origin: isTraceable ? `${name} ${time} ${part}` : undefined,
        // A teammate's file is named `<agent>__<task>`.
        subagent: this.#agentFile?.split('__')[0] ?? null,
        ordinal: this.#ordinal,
        time,
        items: typeof items === 'function' ? items(step) : items,
      });
    };
  }

  #addAssistants(blocks: readonly Fields[], { displayRole }: Fields, put: Writer): void {
    for (const [index, block] of blocks.entries()) {
      const text = textOf(block.text);
      if (block.type === 'tool_use') put(index, (step) => this.#calls.start(idOf(block.id), step, block).items);
      else if (block.type === 'thinking') put(index, [{ kind: 'thought', text: textOf(block.thinking) }]);
      else if (block.type !== 'text') this.#skip(block);
      else if (displayRole === 'error') put(index, [failureItem(text)]);
      else if (displayRole === 'system' || displayRole === 'status') this.#report.ignored++;
      else put(index, [{ kind: 'answer', text }]);
    }
  }

  #addUsers(blocks: readonly Fields[], metadata: Fields, put: Writer): void {
    const said: Fields[] = [];
    for (const block of blocks) {
      if (block.type === 'tool_result') this.#finish(block);
      // What came before is a conversion of the task with this id, which is read from `tasks/`.
      else if (endsConvertedTask(block)) this.#startAgain();
      else if (block.type === 'text' || block.type === 'file' || block.type === 'image') said.push(block);
      else this.#skip(block);
    }
    // An image beside a tool's result is the tool's.
    const isResult = blocks.some(({ type }) => type === 'tool_result');
    if (said.every(({ type }) => isResult && type === 'image')) return;
    // A sub-agent's task is the model's words, and is in the `spawn_agent` call.
    if (this.#agentFile !== null || isProgramsMessage(metadata)) this.#report.ignored++;
    else put('prompt', userItems(said));
  }

  #finish(result: Fields): void {
    for (const finished of this.#calls.finish(idOf(result.tool_use_id), result))
      this.updates.push({ ...finished, ordinal: this.#ordinal });
  }

  #startAgain(): void {
    this.updates = [];
    this.#calls = new OpenCalls(toolItems);
  }

  #skip({ type }: Fields): void {
    const name = textOf(type) ?? '';
    if (!SILENT_BLOCKS.includes(name)) this.#report.unknown(name);
    this.#report.ignored++;
  }
}

type Writer = (part: string | number, items: readonly Item[] | ((step: string) => readonly Item[])) => void;
