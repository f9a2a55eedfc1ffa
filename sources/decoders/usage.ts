import type { Item, Usage } from '../../pipeline/model.js';
import { integerOf, nonBlankOf, numberOf } from '../io/fields.js';

/** A model call's fields, as logged. */
type Logged = { readonly [Name in Exclude<keyof Usage, 'estimatedCostUsd'>]?: unknown };

/** A model call from a log whose input count leaves out the cache, as ours does. In most, a cost of 0 means "no price". */
export function usageItem(call: Logged, costUsd = numberOf(call.costUsd) || null): Item {
  return {
    kind: 'usage',
    usage: {
      model: nonBlankOf(call.model),
      inputTokens: integerOf(call.inputTokens),
      outputTokens: integerOf(call.outputTokens),
      cacheReadTokens: integerOf(call.cacheReadTokens),
      cacheWriteTokens: integerOf(call.cacheWriteTokens),
      cacheWrite1hTokens: integerOf(call.cacheWrite1hTokens),
      speed: nonBlankOf(call.speed),
      seller: nonBlankOf(call.seller),
      calls: integerOf(call.calls),
      costUsd,
    },
  };
}

/** A model call from a log whose input count includes the cache. */
export function cacheInclusiveUsageItem(call: Logged): Item {
  const input = integerOf(call.inputTokens);
  const cached = (integerOf(call.cacheReadTokens) ?? 0) + (integerOf(call.cacheWriteTokens) ?? 0);
  return usageItem({ ...call, inputTokens: input === null ? null : Math.max(0, input - cached) });
}
