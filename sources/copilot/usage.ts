import type { Item } from '../../pipeline/model.js';
import { cacheInclusiveUsageItem, usageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, idOf, integerOf, nonBlankOf, numberOf } from '../io/fields.js';

const NANO_AIU_PER_DOLLAR = 1e11;
const COUNTS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'totalNanoAiu', 'calls'] as const;

/** What each model has used, by its name. */
type Totals = ReadonlyMap<string, Readonly<Record<string, number>>>;

/** A model call, or a total of several. The field `cost` is left alone: it counts premium requests, not money. */
export function callItem(usage: Fields, beside: Fields = {}): Item {
  const nanoAiu = numberOf(usage.totalNanoAiu ?? fieldsOf(usage.copilotUsage ?? beside.copilotUsage).totalNanoAiu);
  return cacheInclusiveUsageItem({
    model: usage.model,
    // Up to 1.0.34, the counts of a compaction have the shorter names.
    inputTokens: usage.inputTokens ?? usage.input,
    outputTokens: usage.outputTokens ?? usage.output,
    cacheReadTokens: usage.cacheReadTokens ?? usage.cachedInput,
    cacheWriteTokens: usage.cacheWriteTokens,
    // Unless the person brought a key, GitHub sold the call, whoever ran the model.
    seller: usage.isByok === true ? usage.modelProvider : null,
    calls: usage.calls ?? usage.requestCount ?? 1,
    costUsd: nanoAiu && nanoAiu / NANO_AIU_PER_DOLLAR,
  });
}

/**
 * Works out what each run of the program used, for versions that log no record for each call. They log totals when
 * they shut down. Until then, and for good after a crash, only the output tokens of the messages are known.
 *
 * Each method returns all that is now known of the current run.
 */
export class RunTotals {
  #previous: Totals = new Map();
  #hasRecords = false;
  /** A call can give several messages, which all have its count. */
  readonly #outputByCall = new Map<unknown, number>();
  readonly #outputByModel = new Map<string | null, { outputTokens: number; calls: number }>();
  #output = 0;
  #model: string | null = null;

  /** The model that the log named last, for a call that names none. */
  get model(): string | null {
    return this.#model;
  }

  /** `auto` is no model: a later event says which one was chosen. */
  useModel(name: unknown): void {
    this.#model = name === 'auto' ? null : (nonBlankOf(name) ?? this.#model);
  }

  startRun(): void {
    this.#hasRecords = false;
    this.#outputByCall.clear();
    this.#outputByModel.clear();
    this.#output = 0;
  }

  /** A run whose calls have records needs no totals. */
  addRecord(): Item[] {
    this.#hasRecords = true;
    return [];
  }

  addMessage(message: Fields): Item[] {
    const call = idOf(message.apiCallId) ?? this.#outputByCall.size;
    const known = this.#outputByCall.get(call) ?? 0;
    const output = Math.max(known, integerOf(message.outputTokens) ?? 0);
    const model = nonBlankOf(message.model) ?? this.#model;
    const sums = this.#outputByModel.get(model) ?? { outputTokens: 0, calls: 0 };
    sums.outputTokens += output - known;
    if (!this.#outputByCall.has(call)) sums.calls++;
    this.#outputByModel.set(model, sums);
    this.#outputByCall.set(call, output);
    this.#output += output - known;
    return this.#fromMessages();
  }

  shutDown(modelMetrics: unknown): Item[] {
    const totals = totalsOf(modelMetrics);
    const base: Totals = this.#runsOn(totals) ? this.#previous : new Map();
    const used = [...totals].flatMap(([model, counts]) => {
      const own = COUNTS.map((name) => [name, (counts[name] ?? 0) - (base.get(model)?.[name] ?? 0)] as const);
      return own.some(([name, count]) => name !== 'calls' && count > 0)
        ? callItem({ model, ...Object.fromEntries(own) })
        : [];
    });
    const items = used.length > 0 && !this.#hasRecords ? used : this.#fromMessages();
    if (totals.size > 0) this.#previous = totals;
    this.startRun();
    return items;
  }

  #fromMessages(): Item[] {
    if (this.#hasRecords) return [];
    return [...this.#outputByModel].flatMap(([model, sums]) =>
      sums.outputTokens > 0 ? usageItem({ model, ...sums }) : [],
    );
  }

  /** Totals start again at each resume in some versions and run on in others, and no field says which. */
  #runsOn(totals: Totals): boolean {
    const output = (of: Totals): number =>
      [...of.values()].reduce((sum, counts) => sum + (counts.outputTokens ?? 0), 0);
    const noneFell = [...this.#previous].every(([model, counts]) =>
      COUNTS.every((name) => (totals.get(model)?.[name] ?? 0) >= (counts[name] ?? 0)),
    );
    return noneFell && output(totals) >= output(this.#previous) + this.#output;
  }
}

function totalsOf(modelMetrics: unknown): Totals {
  return new Map(
    Object.entries(fieldsOf(modelMetrics)).map(([model, metrics]) => {
      const { usage, totalNanoAiu, requests } = fieldsOf(metrics);
      const logged: Fields = { ...fieldsOf(usage), totalNanoAiu, calls: fieldsOf(requests).count };
      return [model, Object.fromEntries(COUNTS.map((name) => [name, numberOf(logged[name]) ?? 0]))];
    }),
  );
}
