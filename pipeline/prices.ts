// List prices. They come inside a package, which goes online only through `updatePrices`, and we never call that.
import { createRequire } from 'node:module';
import type * as PriceList from '@pydantic/genai-prices';
import type { Usage } from './model.js';

/**
 * The version of the package and the day that it was published, which change with the pin in `package.json`, and the
 * number of the rules in this file. A change of any makes the next run price every call again.
 */
export const PRICES = { version: '0.1.13', date: '2026-10-15', rules: 2 } as const;

type Listing = PriceList.PriceCalculation;

/** Such as `us.anthropic.claude-…`, alone or at the end of an ARN. */
const BEDROCK_NAME = /(^|\/)([a-z-]+\.)+[a-z][^/]*$/;
/** Such as `deepseek-r1:14b` or `gemma3.gguf`, which is how a model on one's own machine is named. */
const LOCAL_NAME = /:(latest|e?[\d.]+b)\b|[.-]gguf\b/;
/** Programs that serve a model from one's own machine. Codex calls them `oss`. */
const LOCAL_SELLER = /^(ollama|lm[ _-]?studio|llama[._-]?cpp|vllm|local(ai|host)?|oss)$/;
/** Ollama also hosts models, under the names that they have on one's own machine. */
const HOSTED = /\bcloud\b/;
/** A price can change with the day and with the time of day, but only on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;
/** In tokens, for a model whose own limit is not listed. */
const LONGEST_PROMPT = 2 ** 21;

let priceList: typeof PriceList | undefined;
/** A lookup costs far more than the arithmetic, and a session's calls follow each other closely. */
const lastListings = new Map<string, { readonly quarter: number; readonly listing: Listing | 'free' | null }>();

/** List prices at the time of the call times its tokens, in US dollars. Null for an unknown model, or without tokens. */
export function estimateCost(usage: Usage, time: number | null): number | null {
  const counts = [usage.inputTokens, usage.cacheReadTokens, usage.cacheWriteTokens, usage.outputTokens];
  if (counts.every((count) => count === null)) return null;
  const [input = 0, cacheRead = 0, cacheWrite = 0, output = 0] = counts.map((count) => Math.max(0, count ?? 0));
  const rates = ratesOf(usage, input + cacheRead + cacheWrite, time);
  if (rates === null) return null;

  const forAnHour = Math.min(cacheWrite, Math.max(0, usage.cacheWrite1hTokens ?? 0));
  const microdollars =
    input * rates.input +
    cacheRead * rates.cacheRead +
    (cacheWrite - forAnHour) * rates.cacheWrite +
    forAnHour * rates.cacheWrite1h +
    output * rates.output;
  return microdollars / 1e6;
}

/** Dollars for a million tokens of each kind. */
type Rates = Readonly<Record<'input' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h' | 'output', number>>;

type Terms = Pick<Usage, 'model' | 'seller' | 'speed' | 'calls'>;

/** The list prices for a call that sent so many tokens. Null for an unknown model. */
export function ratesOf(terms: Terms, sent: number, time: number | null): Rates | null {
  const listing = terms.model === null ? null : listingAt(terms, time ?? Date.parse(PRICES.date));
  if (listing === null) return null;
  if (listing === 'free') return { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };

  const promptSize = promptSizeOf(sent, terms.calls ?? null, listing);
  const rate = (price: PriceList.ModelPrice[string]): number => rateOf(price, promptSize);
  const { input_mtok, cache_read_mtok = input_mtok, cache_write_mtok = input_mtok, output_mtok } = listing.model_price;
  // Some sellers' listings lack the rate, which the maker sets at twice that of input.
  const { cache_write_1h_mtok = 2 * rate(input_mtok) } = listing.model_price;
  return {
    input: rate(input_mtok),
    cacheRead: rate(cache_read_mtok),
    cacheWrite: rate(cache_write_mtok),
    cacheWrite1h: rate(cache_write_1h_mtok),
    output: rate(output_mtok),
  };
}

/** A long prompt has higher prices. Where the log does not say, a count above the model's limit is taken for a sum. */
function promptSizeOf(sent: number, calls: number | null, { model }: Listing): number {
  if (calls === null) return sent > (model.context_window ?? LONGEST_PROMPT) ? 0 : sent;
  return calls > 0 ? sent / calls : 0;
}

/** Dollars for a million tokens. The tier that a prompt reaches applies to the whole call. */
function rateOf(price: PriceList.ModelPrice[string], promptSize: number): number {
  if (typeof price !== 'object') return price ?? 0;
  return price.tiers.findLast(({ start }) => promptSize > start)?.price ?? price.base;
}

function listingAt({ model, seller, speed }: Terms, time: number): Listing | 'free' | null {
  const key = `${model} ${seller} ${speed}`;
  const quarter = Math.floor(time / QUARTER_MS);
  const known = lastListings.get(key);
  if (known && (known.quarter === quarter || !changesWithTime(known.listing))) return known.listing;
  const [name = '', soldBy = ''] = [model, seller].map((text) => text?.toLowerCase());
  const listing = listingOf(name, soldBy, speed === 'fast', new Date(time));
  lastListings.set(key, { quarter, listing });
  return listing;
}

function changesWithTime(listing: Listing | 'free' | null): boolean {
  return listing !== null && listing !== 'free' && Array.isArray(listing.model.prices);
}

function listingOf(model: string, seller: string, isFast: boolean, timestamp: Date): Listing | 'free' | null {
  if (LOCAL_NAME.test(model) || LOCAL_SELLER.test(seller)) return HOSTED.test(`${model} ${seller}`) ? null : 'free';
  if (/[:-]free$/.test(model)) return 'free';
  const usual = lookUp(sellersToTry(model, seller), timestamp);
  if (!usual || !(isFast || /claude.*-fast$/.test(model))) return usual;
  // The list has fast mode only under OpenRouter's names, such as `anthropic/claude-opus-4.6-fast`.
  const [, family, major, minor] = /(claude-[a-z]+)-(\d+)(?:[.-](\d)(?!\d))?/.exec(usual.model.id) ?? [];
  const fastName = `anthropic/${family}-${major}${minor ? `.${minor}` : ''}-fast`;
  const fast = lookUp([[fastName, 'openrouter']], timestamp);
  return fast?.model.id === fastName ? fast : usual;
}

type Offer = readonly [name: string, seller?: string];

function lookUp(offers: readonly Offer[], timestamp: Date): Listing | null {
  // Loaded on demand: it is large, and many runs have no call that lacks a cost.
  priceList ??= createRequire(import.meta.url)('@pydantic/genai-prices') as typeof PriceList;
  for (const [name, seller] of offers) {
    if (seller && !priceList.findProvider({ providerId: seller })) continue;
    const listing = priceList.calcPrice({}, name, { timestamp, ...(seller && { providerId: seller }) });
    if (listing) return listing;
  }
  return null;
}

/** The seller that the log names comes first, and then the one that the name's form suggests. With none, it is the maker. */
function sellersToTry(model: string, seller: string): Offer[] {
  const name = model.slice(model.lastIndexOf('/') + 1);
  const logged: Offer[] = seller
    ? [
        [model, seller],
        [name, seller],
      ]
    : [];
  if (BEDROCK_NAME.test(model)) return [...logged, [name, 'aws'], [name]];
  if (name !== model) return [...logged, [model, 'openrouter'], [name], [model]];
  return [...logged, [name], [name, 'zai'], [name, 'github-copilot']];
}
