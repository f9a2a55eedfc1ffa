import type { Item } from '../../pipeline/model.js';
import { isUnique, type StepContent } from '../decoders/steps.js';

/** A result can be logged just before its call, or name a call that is not in the log. */
const MAX_EARLY_RESULTS = 32;

/** Pairs the calls of one log with their results. Ids can repeat, so a result belongs to the latest call with its id. */
export class OpenCalls<Call, Result> {
  readonly #itemsOf: (call: Call, result: Result | null) => readonly Item[];
  readonly #open = new Map<string | null, { readonly step: string; readonly call: Call }>();
  readonly #early = new Map<string | null, Result>();

  /** @param itemsOf Translates a call, with its result once that has come. */
  constructor(itemsOf: (call: Call, result: Result | null) => readonly Item[]) {
    this.#itemsOf = itemsOf;
  }

  /** The call with this id, while it awaits its result. */
  awaited(id: string | null): Call | undefined {
    return this.#open.get(id)?.call;
  }

  start(id: string | null, step: string, call: Call): StepContent {
    const result = this.#early.get(id) ?? null;
    if (!this.#early.delete(id)) this.#open.set(id, { step, call });
    return { step, items: this.#itemsOf(call, result) };
  }

  /** Takes a result that need not be the last. Nothing, unless the call is open. */
  advance(id: string | null, result: Result): StepContent[] {
    const open = this.#open.get(id);
    return open ? [{ step: open.step, items: this.#itemsOf(open.call, result) }] : [];
  }

  finish(id: string | null, result: Result): StepContent[] {
    const finished = this.advance(id, result);
    // Under an id that can repeat, a stray result would be taken for that of the next call.
    if (!this.#open.delete(id) && isUnique(id)) this.#early.set(id, result);
    const [oldest = null] = this.#early.keys();
    if (this.#early.size > MAX_EARLY_RESULTS) this.#early.delete(oldest);
    return finished;
  }
}
