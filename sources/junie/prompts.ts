import { hashOf } from '../../pipeline/hash.js';
import { withoutHookContext } from '../../pipeline/hook-context.js';
import type { Item, Update } from '../../pipeline/model.js';
import { type Fields, fieldsOf, listOf, simpleName, textOf, wordsOf } from '../fields.js';

const GENERATED_BY: ReadonlySet<string> = new Set(['PlanAttachment', 'ContinueTaskAttachment']);

/** Reads only the prompt's text: `extraAttachments` beside it can hold the IDE's tokens. */
export function promptItem(event: Fields): Item {
  const attachments = listOf(event.customAttachments).map((attachment) => simpleName(fieldsOf(attachment).kind));
  const delivery = textOf(event.delivery) ?? textOf(fieldsOf(event.delivery).kind);
  return {
    kind: 'prompt',
    text: wordsOf(event.presentablePrompt) ?? textOf(event.prompt),
    generated: attachments.some((kind) => GENERATED_BY.has(kind)),
    status: simpleName(delivery) === 'Failed' ? 'failed' : null,
  };
}

/** Works out whether the task in `state.json` is missing from the log, and where it belongs. */
export class HeadlessTask {
  /** Where the task goes in a log that has neither prompts nor task starts. */
  static readonly START: Update = { step: 'slot:start', items: [], ordinal: 0 };

  readonly #asked = new Set<string>();
  #lastAsked: string | null = null;
  #awaitsTask = false;
  #slot: string | undefined = HeadlessTask.START.step;

  sawPrompt(event: Fields): void {
    for (const text of [event.prompt, event.presentablePrompt]) {
      if (!wordsOf(text)) continue;
      this.#lastAsked = plain(String(text));
      this.#asked.add(this.#lastAsked);
    }
    this.#awaitsTask = true;
    if (this.#slot === HeadlessTask.START.step) this.#slot = undefined;
  }

  /** Holds a place for the task if this one started without a prompt. The state file tells only the latest such. */
  sawTaskStart(ordinal: number, time: number | null): Update[] {
    const prompted = this.#awaitsTask;
    this.#awaitsTask = false;
    if (prompted) return [];
    this.#slot = `slot:${ordinal}`;
    return [{ step: this.#slot, items: [], ordinal, time }];
  }

  update(description: string | null): Update[] {
    const text = plain(description ?? '');
    if (text === '' || this.#asked.has(text)) return [];
    // When every task had its prompt, the description can be that prompt with Junie's own additions.
    if (this.#slot === undefined && !this.#awaitsTask && this.#lastAsked && text.includes(this.#lastAsked)) return [];
    return [
      { step: `task:${hashOf(text)}`, slot: this.#slot, ordinal: 0, items: [{ kind: 'prompt', text: description }] },
    ];
  }
}

function plain(text: string): string {
  return withoutHookContext(text).trim();
}
