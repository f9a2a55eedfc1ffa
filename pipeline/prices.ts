// List prices. They come inside a package, which goes online only through `updatePrices`, and we never call that.
import { createRequire } from 'node:module';
import type * as PriceList from '@pydantic/genai-prices';
import type { Usage } from './model.js';

/**
 * The version of the package, and the day that it was published. Change both with the pin in `package.json`.
 * A new day makes the next run price every call again.
 */
export const PRICES = { version: '0.1.13', date: '2026-10-15' } as const;

type Listing = PriceList.PriceCalculation;

/** Such as `us.anthropic.claude-…`, alone or at the end of an ARN. */
const BEDROCK_NAME = /(^|\/)([a-z-]+\.)+[a-z][^/]*$/;
/** Such as `deepseek-r1:14b`, which is how a model on one's own machine is named. */
const LOCAL_NAME = /:(latest|[\d.]+b)\b/;
/** A price can change with the day and with the time of day, but only on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;
/** In tokens, for a model whose own limit is not listed. */
const LONGEST_PROMPT = 2 ** 21;

let priceList: typeof PriceList | undefined;
/** A lookup costs far more than the arithmetic, and a session's calls follow each other closely. */
const lastListings = new Map<string, { readonly quarter: number; readonly listing: Listing | null }>();

/** List prices at the time of the call times its tokens, in US dollars. Null for an unknown model, or without tokens. */
export function estimateCost(usage: Usage, time: number | null): number | null {
  const counts = [usage.inputTokens, usage.cacheReadTokens, usage.cacheWriteTokens, usage.outputTokens];
  if (usage.model === null || counts.every((count) => count === null)) return null;
  const listing = listingAt(usage.model, time ?? Date.parse(PRICES.date));
  if (!listing) return null;

  const [input = 0, cacheRead = 0, cacheWrite = 0, output = 0] = counts.map((count) => Math.max(0, count ?? 0));
  const sent = input + cacheRead + cacheWrite;
  // A long prompt has higher prices. A count above the model's limit is the sum of several calls, not a long prompt.
  const promptSize = sent > (listing.model.context_window ?? LONGEST_PROMPT) ? 0 : sent;
  const { input_mtok, cache_read_mtok = input_mtok, cache_write_mtok = input_mtok, output_mtok } = listing.model_price;
  const microdollars =
    input * rateOf(input_mtok, promptSize) +
    cacheRead * rateOf(cache_read_mtok, promptSize) +
    cacheWrite * rateOf(cache_write_mtok, promptSize) +
    output * rateOf(output_mtok, promptSize);
  return microdollars / 1e6;
}

/** Dollars for a million tokens. The tier that a prompt reaches applies to the whole call. */
function rateOf(price: PriceList.ModelPrice[string], promptSize: number): number {
  if (typeof price !== 'object') return price ?? 0;
  return price.tiers.findLast(({ start }) => promptSize > start)?.price ?? price.base;
}

function listingAt(model: string, time: number): Listing | null {
  const quarter = Math.floor(time / QUARTER_MS);
  const known = lastListings.get(model);
  if (known && (known.quarter === quarter || known.listing === null)) return known.listing;
  const listing = lookUp(model.toLowerCase(), new Date(time));
  lastListings.set(model, { quarter, listing });
  return listing;
}

function lookUp(model: string, timestamp: Date): Listing | null {
  // Loaded on demand: it is large, and many runs have no call that lacks a cost.
  priceList ??= createRequire(import.meta.url)('@pydantic/genai-prices') as typeof PriceList;
  for (const [name, seller] of sellersToTry(model)) {
    const listing = priceList.calcPrice({}, name, { timestamp, ...(seller && { providerId: seller }) });
    if (listing) return listing;
  }
  return null;
}

/** Logs name a model but not who sold it, so the form of the name decides. Without a seller, it is the model's maker. */
function sellersToTry(model: string): [name: string, seller?: string][] {
  if (LOCAL_NAME.test(model)) return [];
  const name = model.slice(model.lastIndexOf('/') + 1);
  if (BEDROCK_NAME.test(model)) return [[name, 'aws'], [name]];
  if (name !== model) return [[model, 'openrouter'], [name], [model]];
  return [[name], [name, 'zai'], [name, 'github-copilot']];
}
