import { hashOf } from '../../pipeline/hash.js';
import type { Item } from '../../pipeline/model.js';
import { DONE } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { textParts } from '../decoders/content-text.js';
import { failureItem } from '../decoders/dialogue.js';
import type { StepContent } from '../decoders/steps.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { ImportedCalls } from './imported-calls.js';
import { requestItems } from './request.js';
import { reviewText } from './review.js';
import type { Thread } from './thread.js';
import type { Channel, Turns } from './turns.js';

const SUMMARY_PREAMBLE = /^Another language model started to solve this problem[^\n]*\n/;

/**
 * The steps that have no lasting id: older logs give none, and migration invents them. They are known by their text,
 * or by their count in the turn.
 */
export class Messages {
  readonly #thread: Thread;
  readonly #turns: Turns;
  readonly #imported: ImportedCalls;

  constructor(thread: Thread, turns: Turns) {
    this.#thread = thread;
    this.#turns = turns;
    this.#imported = new ImportedCalls(turns);
  }

  prompt(parts: readonly string[], hasImage: boolean, channel: Channel): StepContent[] {
    const text = parts.join('').trim();
    this.#turns.notePrompt(text);
    this.#imported.notePrompt();
    const { role, startedBy } = this.#thread;
    // The task of a sub-agent that the model started is in its parent's `spawn_agent` call.
    if (role === 'spawned' && startedBy !== null) return [];
    const items = requestItems(parts, hasImage).map((item) => ({ ...item, generated: role !== null }));
    return this.#step(`prompt ${hashOf(text)}`, items, channel);
  }

  said(kind: 'answer' | 'thought' | 'plan', texts: readonly string[], channel: Channel): StepContent[] {
    return texts.flatMap((text) => {
      const step = this.#turns.name(`${kind} ${hashOf(text.trim())}`, channel);
      const retold = this.#turns.imported ? this.#imported.read(step, text) : null;
      return retold ?? { step, items: [{ kind, text: this.#thread.role === 'other' ? reviewText(text) : text }] };
    });
  }

  /** One that the server made has no readable summary. */
  compaction(message: string): StepContent[] {
    const text = nonBlankOf(message.replace(SUMMARY_PREAMBLE, ''));
    return this.#step(`compaction ${hashOf(message)}`, [{ kind: 'compaction', status: 'completed', text }], 'event');
  }

  /** The message of a failed request is often the server's answer, in JSON. */
  failure(error: unknown, channel: Channel): StepContent[] {
    const { message, codex_error_info: code } = fieldsOf(error);
    const text = nonBlankOf(message) ?? nonBlankOf(error);
    const answer = fieldsOf(fieldsOf(parseRecord(text ?? '')).error);
    const tool = textOf(answer.code) ?? textOf(answer.type) ?? (code === 'other' ? null : textOf(code));
    return this.#step('failure', [failureItem(nonBlankOf(answer.message) ?? text, tool)], channel);
  }

  /** A command that the person ran with `!`. What the model is told of it may be cut, so the fuller record counts. */
  shellCommand(items: readonly Item[], channel: Channel): StepContent[] {
    return [{ step: this.#turns.name('shell', channel), items, mode: channel === 'response' ? 'replay' : undefined }];
  }

  webSearch({ action, query }: Fields, channel: Channel): StepContent[] {
    const { type: _, queries, ...request } = fieldsOf(action);
    // `query` repeats the first of `queries`.
    const asked = [...new Set(textParts([request.query, ...listOf(queries)]))].join('\n');
    const fields = asked === '' ? request : { ...request, query: asked };
    const input = Object.keys(fields).length > 0 ? fields : textOf(query);
    return this.#step('search', callItems({ type: 'other', tool: 'web_search', input }, DONE), channel);
  }

  #step(label: string, items: readonly Item[], channel: Channel): StepContent[] {
    return [{ step: this.#turns.name(label, channel), items }];
  }
}
