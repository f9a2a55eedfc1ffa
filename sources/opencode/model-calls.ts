import type { Item } from '../../pipeline/model.js';
import { usageItem } from '../decoders/usage.js';
import { type Fields, fieldsOf, integerOf, textOf } from '../io/fields.js';
import { GENERATION, type StoredSession } from './stored-session.js';

const CACHE_ALWAYS_APART = /anthropic|bedrock/;

/** Reads a session's token counts, whose meaning has changed between versions. */
export class ModelCalls {
  /** Whether `output` includes `reasoning`, for a call that has no `total` to tell by. */
  readonly #reasoningInside: boolean;
  /** Before 1.0.62, `input` included the cache for most providers. */
  readonly #cacheMayBeInside: boolean;

  constructor(source: string, { generation, version }: StoredSession) {
    // Kilo has version numbers of its own. A copy into 2.x drops `total`, and continues in the new way.
    const isBefore = (release: string): boolean =>
      source === 'opencode' &&
      generation !== GENERATION.v2 &&
      /^(?!0\.0\.)\d/.test(version ?? '') &&
      release.localeCompare(version ?? '', 'en', { numeric: true }) > 0;
    this.#reasoningInside = generation === GENERATION.tree || isBefore('1.2.0');
    this.#cacheMayBeInside = isBefore('1.0.62');
  }

  /** `counted` has `tokens` and `cost`. Null for a request that failed, which has no tokens or only zeros. */
  itemFor(counted: Fields, message: Fields): Item | null {
    const tokens = fieldsOf(counted.tokens);
    const cache = fieldsOf(tokens.cache);
    const count = (value: unknown): number => Math.max(0, integerOf(value) ?? 0);
    const [input, output, reasoning] = [count(tokens.input), count(tokens.output), count(tokens.reasoning)];
    const [read, written] = [count(cache.read), count(cache.write)];
    const sum = input + output + read + written;
    if (sum + reasoning === 0) return null;

    const total = integerOf(tokens.total);
    const reasoningInside = reasoning <= output && (total === null ? this.#reasoningInside : total === sum);
    const cacheInside =
      this.#cacheMayBeInside &&
      total === null &&
      written === 0 &&
      input >= read &&
      !CACHE_ALWAYS_APART.test(textOf(message.providerID) ?? '');
    return usageItem({
      model: message.modelID ?? fieldsOf(message.model).id,
      inputTokens: cacheInside ? input - read : input,
      outputTokens: reasoningInside ? output : output + reasoning,
      cacheReadTokens: read,
      cacheWriteTokens: written,
      seller: message.providerID ?? fieldsOf(message.model).providerID,
      calls: 1,
      costUsd: counted.cost,
    });
  }
}
