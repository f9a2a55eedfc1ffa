import { hashOf } from '../../pipeline/hash.js';
import type { Update } from '../../pipeline/model.js';
import { withoutHookContext } from '../../pipeline/text/hook-context.js';
import { type Fields, textOf } from '../io/fields.js';

/** Works out whether the task in `state.json` is missing from the log, and where it belongs. */
export class HeadlessTask {
  /** Where the task goes in a log that has neither prompts nor task starts. */
  static readonly START: Update = { step: 'slot:start', items: [], ordinal: 0 };

  readonly #asked = new Set<string>();
  /** The wordings of the prompt whose task has yet to start, and of the one that started the latest task. */
  #waiting: readonly string[] | null = null;
  #started: readonly string[] | null = null;
  #slot: string | undefined = HeadlessTask.START.step;

  /** Returns the name that this prompt has where only the state file tells of it, as beside a log that was cut. */
  sawPrompt(event: Fields): string {
    const texts = [event.prompt, event.presentablePrompt].map((text) => plain(textOf(text) ?? '')).filter(Boolean);
    for (const text of texts) this.#asked.add(text);
    this.#waiting = texts;
    if (this.#slot === HeadlessTask.START.step) this.#slot = undefined;
    return nameOf(texts[0] ?? '');
  }

  /** Holds a place for the task if this one started without a prompt. The state file tells only the latest such. */
  sawTaskStart(ordinal: number, time: number | null): Update[] {
    this.#started = this.#waiting;
    this.#waiting = null;
    if (this.#started) return [];
    this.#slot = `slot:${ordinal}`;
    return [{ step: this.#slot, items: [], ordinal, time }];
  }

  update(description: string | null): Update[] {
    const text = plain(description ?? '');
    if (text === '' || this.#asked.has(text)) return [];
    // When every task had its prompt, the description can be that prompt with Junie's own additions.
    if (this.#slot === undefined && this.#started?.some((asked) => text.includes(asked))) return [];
    return [{ step: nameOf(text), slot: this.#slot, ordinal: 0, items: [{ kind: 'prompt', text: description }] }];
  }
}

function nameOf(text: string): string {
  return `task:${hashOf(text)}`;
}

function plain(text: string): string {
  return withoutHookContext(text).trim();
}
