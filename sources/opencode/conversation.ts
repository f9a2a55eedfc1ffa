import { hashOf } from '../../pipeline/hash.js';
import type { Item, Update } from '../../pipeline/model.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { attachmentItem, failureItem } from '../decoders/dialogue.js';
import { orImageNote } from '../decoders/image-prompt.js';
import { RepeatCounter } from '../decoders/steps.js';
import type { SubagentNames } from '../decoders/subagent-names.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, textOf, timeOf } from '../io/fields.js';
import { ModelCalls } from './model-calls.js';
import type { Message, StoredSession } from './stored-session.js';
import { ownCommandItems, toolCall, toolItems } from './tools.js';

const NOISE_MESSAGES = new Set(
  'system idle synthetic skill model-switched agent-switched location-switched'.split(' '),
);
const NOISE_PARTS = new Set('step-start patch snapshot retry agent subtask file'.split(' '));
/** The person stopped the model, which is no failure. */
const INTERRUPT = /^(?:MessageAbortedError|aborted)$/;
/** Before 2.x, this message stands before a command that the person ran with `!`. */
const PERSONS_COMMAND = 'The following tool was executed by the user';
/** How a file that the IDE attached is put into a message: as a further text, behind its path. */
const EMBEDDED_FILE = /^\[((?:\/|[A-Za-z]:[\\/]|[a-z]+:\/\/)[^\n]*?)\]\s/;

/** One step of a message. */
interface Work {
  /** With its count in the message, this names the step. Parts' ids do not survive an upgrade, and calls' ids repeat. */
  readonly kind: string;
  readonly items: readonly Item[];
  /** What a fork's copy of the step has too, and other work of the same millisecond does not. */
  readonly likeness: unknown;
  readonly time?: number | null;
  /** The message that it is named after, if not its own. */
  readonly namedAfter?: string | undefined;
}

/** Turns the messages of one stored session into steps. Both spellings are accepted everywhere, as upgrades mix them. */
export class Conversation {
  readonly updates: Update[] = [];
  readonly #session: StoredSession;
  readonly #isRoot: boolean;
  readonly #names: SubagentNames;
  readonly #report: ReadReport;
  readonly #calls: ModelCalls;
  #subagent: string | null = null;
  #lastPrompt: string | null = null;
  /** Before 2.x, a compaction is a request from the user's side, and then a summary from the model's. */
  #request: { readonly id: string; readonly reason: string } | undefined;
  /** The last message was a compaction that the program began by itself. */
  #justCompacted = false;
  #callsArePersons = false;

  constructor(source: string, session: StoredSession, root: StoredSession, names: SubagentNames, report: ReadReport) {
    this.#session = session;
    this.#isRoot = session === root;
    this.#names = names;
    this.#report = report;
    this.#calls = new ModelCalls(source, session);
  }

  add(message: Message): void {
    const { id, createdAt, updatedAt, data, parts } = message;
    const work = this.#workIn(message);
    if (work.length === 0) return void this.#report.ignored++;
    if (this.#session.parentId !== null)
      this.#subagent ??= this.#names.of(this.#session.id, nonBlankOf(data.agent) ?? nonBlankOf(data.mode));
    const counts = new RepeatCounter();
    let latest = createdAt;
    for (const { kind, items, likeness, time, namedAfter = id } of work) {
      const name = counts.next(kind);
      latest = time ?? latest;
      this.updates.push({
        step: `${namedAfter}/${name}`,
        items,
        time: latest,
        // A lost part shifts the names of those after it, so they must not replace what is archived.
        revisedAt: parts.includes(null) ? 0 : (updatedAt ?? createdAt),
        ordinal: this.#session.generation,
        subagent: this.#subagent,
        // A fork copies the history under new ids, but with its times.
        origin: createdAt === null ? undefined : hashOf(createdAt, name, JSON.stringify(likeness ?? null)),
        inherited: createdAt !== null && createdAt < (this.#session.createdAt ?? 0),
      });
    }
  }

  #workIn(message: Message): Work[] {
    const { type, data } = message;
    if (type === 'user') return this.#fromUser(message);
    if (type === 'assistant') return this.#fromModel(message);
    if (type === 'shell') return [{ kind: 'tool', items: ownCommandItems(data), likeness: data.command }];
    if (type === 'compaction') {
      const summary =
        data.status === 'completed' ? this.#compaction(textOf(data.summary), nonBlankOf(data.reason)) : [];
      return [...summary, ...this.#modelCall(data, data), ...failureIn(data)];
    }
    if (!NOISE_MESSAGES.has(type ?? '')) this.#report.unknown(type ?? '');
    return [];
  }

  #fromUser({ id, data, parts }: Message): Work[] {
    this.#callsArePersons = parts.some((part) => part?.synthetic === true && part.text === PERSONS_COMMAND);
    const texts = [nonBlankOf(data.text)];
    for (const part of parts) {
      if (part?.type === 'compaction') this.#request = { id, reason: part.auto === true ? 'auto' : 'manual' };
      else if (part?.type === 'text') texts.push(ownText(part));
      else this.#skip(part);
    }
    const hasImage = [...parts, ...listOf(data.files)].some((file) =>
      textOf(fieldsOf(file).mime)?.startsWith('image/'),
    );
    const [prompt, ...attachments] = promptWithFiles(
      texts.filter((text) => text !== null),
      hasImage,
    );
    // A sub-agent's task is already in the call that started it, unless the parent is gone.
    if (!prompt?.text || !this.#isRoot) return [];
    // When the context overflows, the program compacts it and sends the last prompt again.
    const resent = this.#justCompacted && prompt.text.replace(/\n\[Attached .*/g, '') === this.#lastPrompt;
    this.#lastPrompt = prompt.text;
    this.#justCompacted = false;
    const items = [{ ...prompt, generated: resent || this.#session.parentId !== null }, ...attachments];
    return [{ kind: 'prompt', items, likeness: prompt.text.replace(/\s+/g, '') }];
  }

  #fromModel({ data, parts }: Message): Work[] {
    this.#justCompacted = false;
    const work = parts.flatMap((part) => this.#partWork(part, data));
    this.#callsArePersons = false;
    // The message repeats the numbers of its last step, and in Kilo adds its sub-agents' cost.
    if (!parts.some((part) => part === null || part.type === 'step-finish')) work.push(...this.#modelCall(data, data));
    if (data.summary !== true) return [...work, ...failureIn(data)];

    const text = work
      .flatMap(({ kind, items }) => (kind === 'answer' ? items.map((item) => item.text) : []))
      .join('\n');
    const summary = text === '' || data.error ? [] : this.#compaction(text, this.#request?.reason ?? null);
    return [...summary, ...work.filter(({ kind }) => kind === 'usage'), ...failureIn(data)];
  }

  #partWork(part: Fields | null, message: Fields): Work[] {
    if (part?.type === 'step-finish') return this.#modelCall(part, message);
    const span = fieldsOf(fieldsOf(part?.state).time ?? part?.time);
    const time = timeOf(span.start ?? span.created);
    if (part?.type === 'tool') {
      const call = toolCall(part);
      return [
        {
          kind: 'tool',
          items: toolItems(call, this.#callsArePersons),
          likeness: [part.callID ?? part.id, call.input],
          time,
        },
      ];
    }
    if (part?.type !== 'text' && part?.type !== 'reasoning') return this.#skip(part);
    const kind = part.type === 'text' ? 'answer' : 'thought';
    const text = ownText(part);
    return text === null ? [] : [{ kind, items: [{ kind, text }], likeness: text, time }];
  }

  /** It is named after its request, whose id the copy into 2.x keeps. */
  #compaction(text: string | null, reason: string | null): Work[] {
    const namedAfter = this.#request?.id;
    this.#request = undefined;
    this.#justCompacted = reason === 'auto';
    return [{ kind: 'compaction', items: [{ kind: 'compaction', text, summary: reason }], likeness: text, namedAfter }];
  }

  #modelCall(counted: Fields, message: Fields): Work[] {
    const item = this.#calls.itemFor(counted, message);
    const { input, output, cache } = fieldsOf(counted.tokens);
    return item ? [{ kind: 'usage', items: [item], likeness: [input, output, fieldsOf(cache).read] }] : [];
  }

  #skip(part: Fields | null): Work[] {
    const type = textOf(part?.type) ?? '';
    if (part && !NOISE_PARTS.has(type)) this.#report.unknown(`part.${type}`);
    this.#report.ignored++;
    return [];
  }
}

/** Null for a blank text, and for one that the program put in, such as a reminder or a file's content. */
function ownText(part: Fields): string | null {
  return part.synthetic === true || part.ignored === true ? null : nonBlankOf(part.text);
}

function promptWithFiles(texts: readonly string[], hasImage: boolean): Item[] {
  const said: string[] = [];
  const files: Item[] = [];
  for (const text of texts) {
    const [head, path] = (said.length > 0 && EMBEDDED_FILE.exec(text)) || [];
    if (head === undefined || path === undefined) said.push(text);
    else files.push(attachmentItem(path, text.slice(head.length)));
  }
  return [{ kind: 'prompt', text: orImageNote(said.join('\n'), hasImage) }, ...files];
}

/** Only the error's name and message: the rest has the response's headers. */
function failureIn(message: Fields): Work[] {
  if (!message.error) return [];
  const error = fieldsOf(message.error);
  const code = nonBlankOf(error.name) ?? nonBlankOf(error.type);
  if (INTERRUPT.test(code ?? '')) return [];
  const text = nonBlankOf(fieldsOf(error.data).message) ?? nonBlankOf(error.message) ?? nonBlankOf(message.error);
  return [{ kind: 'failure', items: [failureItem(text, code)], likeness: text }];
}
