import type { Item } from '../../../pipeline/model.js';
import { cacheInclusiveUsageItem, usageItem } from '../../decoders/usage.js';
import { type Fields, integerOf } from '../../io/fields.js';

/** The providers whose count of the whole prompt Cline logs as it came. For the others it takes the cache out. */
const CACHE_INSIDE: ReadonlySet<unknown> = new Set(
  'doubao fireworks hicap litellm lmstudio oca openai openai-codex openai-compatible qwen requesty xai zai'.split(' '),
);

/** The tokens of one request, or with `calls` 0 of a sum of several. */
export function requestItem(request: Fields, { modelId, providerId }: Fields, calls: number): Item {
  const { tokensIn, tokensOut, cacheReads, cacheWrites, cost } = request;
  // A gateway passes on the count of the model behind it, and one that is less than the cache cannot include that.
  const canHoldCache = (integerOf(tokensIn) ?? 0) >= (integerOf(cacheReads) ?? 0) + (integerOf(cacheWrites) ?? 0);
  return (CACHE_INSIDE.has(providerId) && canHoldCache ? cacheInclusiveUsageItem : usageItem)({
    model: modelId,
    inputTokens: tokensIn,
    outputTokens: tokensOut,
    cacheReadTokens: cacheReads,
    cacheWriteTokens: cacheWrites,
    seller: providerId,
    calls,
    costUsd: cost,
  });
}
