import type { StepContent } from '../decoders/steps.js';
import { cacheInclusiveUsageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, idOf, integerOf, isFields, nonBlankOf } from '../io/fields.js';
import type { Thread } from './thread.js';
import type { Turns } from './turns.js';

/** A call whose record names no model. */
interface Counted {
  readonly step: string;
  readonly usage: Fields;
}

/** Finds each model call once. Running totals are never used as amounts: a fork's start from its parent's. */
export class TokenCounts {
  readonly #turns: Turns;
  #model: string | null = null;
  #seller: string | null;
  #tier: string | null = null;
  /** The calls since the turn began, until its context names the model. Null from then on. */
  #early: Counted[] | null = [];
  #hasRecords = false;
  #lastTotal: string | undefined;
  /** In a file that points back to its history, a count before the model's first word restates a call of that history. */
  #restating: boolean;

  constructor(turns: Turns, { pointsBack, provider }: Thread) {
    this.#turns = turns;
    this.#seller = provider;
    this.#restating = pointsBack;
  }

  noteTurn(): void {
    // A turn that only compacts has no context, and keeps the model of the one before.
    if (this.#model !== null || this.#early === null) this.#early = [];
  }

  /** A turn's context. The calls that the turn made before it, as for a compaction, are told again with its model. */
  context({ model, service_tier: tier }: Fields): StepContent[] {
    this.#model = nonBlankOf(model) ?? this.#model;
    if (tier !== undefined) this.#tier = nonBlankOf(tier);
    const early = this.#early ?? [];
    this.#early = null;
    return early.map(({ step, usage }) => this.#step(step, usage, null));
  }

  /** All of a thread's settings, so a tier that is absent is the usual one. */
  settings({ model, model_provider_id: provider, service_tier: tier }: Fields): void {
    this.#model = nonBlankOf(model) ?? this.#model;
    this.#seller = nonBlankOf(provider) ?? this.#seller;
    this.#tier = nonBlankOf(tier);
  }

  noteModelOutput(): void {
    this.#restating = false;
  }

  /** A `token_usage_record`, which newer versions write for each call. */
  record({ usage, model, response_id }: Fields): StepContent[] {
    if (!isFields(usage)) return [];
    this.#hasRecords = true;
    const id = idOf(response_id) ?? integerOf(usage.total_tokens);
    return [this.#step(this.#turns.name(`usage ${id}`), usage, nonBlankOf(model))];
  }

  /** A `token_count` event. Most are written twice, and one after a compaction is an estimate: neither moves the total. */
  event({ info }: Fields): StepContent[] {
    const { total_token_usage: total, last_token_usage: last } = fieldsOf(info);
    if (this.#hasRecords || !isFields(total) || !isFields(last)) return [];
    const before = this.#lastTotal;
    this.#lastTotal = [total.total_tokens, total.input_tokens, total.output_tokens].map(integerOf).join();
    const isRepeat = before === undefined ? this.#restating : before === this.#lastTotal;
    if (isRepeat || !(last.input_tokens || last.output_tokens)) return [];
    return [this.#step(this.#turns.name(`usage ${this.#lastTotal}`), last, null)];
  }

  #step(step: string, usage: Fields, model: string | null): StepContent {
    if (model === null && !this.#turns.copying) this.#early?.push({ step, usage });
    const item = cacheInclusiveUsageItem({
      model: model ?? this.#model,
      seller: this.#seller,
      // Codex's fast mode asks for the tier `priority`.
      speed: this.#tier === 'priority' ? 'fast' : this.#tier,
      calls: 1,
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens ?? 0,
    });
    return { step, items: [item] };
  }
}
