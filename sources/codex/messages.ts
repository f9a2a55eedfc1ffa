import { hashOf } from '../../pipeline/hash.js';
import type { Item } from '../../pipeline/model.js';
import { DONE } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { failureItem } from '../decoders/dialogue.js';
import { promptItems, withoutLeadingTags } from '../decoders/prompt-text.js';
import type { StepContent } from '../decoders/steps.js';
import { type Fields, fieldsOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import type { Thread } from './thread.js';
import type { Channel, Turns } from './turns.js';

/** Codex tells the model these things in the person's name. */
const INJECTED_TAGS = [
  'environment_context',
  'user_instructions',
  'turn_aborted',
  'subagent_notification',
  'skill',
  'recommended_plugins',
  'goal_context',
];
const PROJECT_RULES = /^# AGENTS\.md instructions for /;
/** An editor puts headed lists of its open files in front of this line. */
const EDITOR_CONTEXT = /^(?:[\s\S]*?\n)?## My request for Codex:\s*/;
const SUMMARY_PREAMBLE = /^Another language model started to solve this problem[^\n]*\n/;

/**
 * The steps that have no lasting id: older logs give none, and migration invents them. They are known by their text,
 * or by their count in the turn.
 */
export class Messages {
  readonly #thread: Thread;
  readonly #turns: Turns;

  constructor(thread: Thread, turns: Turns) {
    this.#thread = thread;
    this.#turns = turns;
  }

  prompt(parts: readonly string[], channel: Channel): StepContent[] {
    const text = parts.join('').trim();
    this.#turns.notePrompt(text);
    // A sub-agent's task is the model's words, and is in its parent's `spawn_agent` call.
    if (this.#thread.startedBy !== null) return [];
    const generated = this.#thread.subagent !== null;
    const items = promptItems(parts.map(withoutInjected)).map((item) => ({ ...item, generated }));
    return this.#step(`prompt ${hashOf(text)}`, items, channel);
  }

  said(kind: 'answer' | 'thought' | 'plan', texts: readonly string[], channel: Channel): StepContent[] {
    return texts.flatMap((text) => this.#step(`${kind} ${hashOf(text.trim())}`, [{ kind, text }], channel));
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
    const { type: _, ...request } = fieldsOf(action);
    const input = Object.keys(request).length > 0 ? request : textOf(query);
    return this.#step('search', callItems({ type: 'other', tool: 'web_search', input }, DONE), channel);
  }

  #step(label: string, items: readonly Item[], channel: Channel): StepContent[] {
    return [{ step: this.#turns.name(label, channel), items }];
  }
}

function withoutInjected(part: string): string {
  return PROJECT_RULES.test(part) ? '' : withoutLeadingTags(part, INJECTED_TAGS).replace(EDITOR_CONTEXT, '');
}
