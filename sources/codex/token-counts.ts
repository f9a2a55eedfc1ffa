import type { Item } from '../../pipeline/model.js';
import type { StepContent } from '../decoders/steps.js';
import { cacheInclusiveUsageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, idOf, integerOf, isFields, nonBlankOf } from '../io/fields.js';
import type { Turns } from './turns.js';

/** Finds each model call once. Running totals are never used as amounts: a fork's start from its parent's. */
export class TokenCounts {
  /** The model of the current turn. */
  model: string | null = null;
  readonly #turns: Turns;
  #hasRecords = false;
  #lastTotal: string | undefined;
  /** In a file that points back to its history, a count before the model's first word restates a call of that history. */
  #restating: boolean;

  constructor(turns: Turns, pointsBack: boolean) {
    this.#turns = turns;
    this.#restating = pointsBack;
  }

  noteModelOutput(): void {
    this.#restating = false;
  }

  /** A `token_usage_record`, which newer versions write for each call. */
  record({ usage, model, response_id }: Fields): StepContent[] {
    if (!isFields(usage)) return [];
    this.#hasRecords = true;
    const id = idOf(response_id) ?? integerOf(usage.total_tokens);
    return [{ step: this.#turns.name(`usage ${id}`), items: [this.#item(usage, nonBlankOf(model))] }];
  }

  /** A `token_count` event. Most are written twice, and one after a compaction is an estimate: neither moves the total. */
  event({ info }: Fields): StepContent[] {
    const { total_token_usage: total, last_token_usage: last } = fieldsOf(info);
    if (this.#hasRecords || !isFields(total) || !isFields(last)) return [];
    const before = this.#lastTotal;
    this.#lastTotal = [total.total_tokens, total.input_tokens, total.output_tokens].map(integerOf).join();
    const isRepeat = before === undefined ? this.#restating : before === this.#lastTotal;
    if (isRepeat || !(last.input_tokens || last.output_tokens)) return [];
    return [{ step: this.#turns.name(`usage ${this.#lastTotal}`), items: [this.#item(last, null)] }];
  }

  #item(usage: Fields, model: string | null): Item {
    return cacheInclusiveUsageItem({
      model: model ?? this.model,
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens ?? 0,
    });
  }
}
