// How `stats`, `report` and the viewer write numbers and name what has no name.
import type { Grouping, Totals } from '../query/stats/results.js';
import { grouped } from './format.js';

export const UNNAMED: Readonly<Record<Grouping, string>> = {
  project: '(no project)',
  model: '(no model)',
  day: '(no date)',
  week: '(no date)',
  month: '(no date)',
  session: '(no session)',
  archive: '(no archive)',
  source: '(no source)',
  branch: '(no branch)',
};

/** Made on demand, since the first call of Intl is slow, and `list` and `show` load this file too. */
let compactFormat: Intl.NumberFormat | undefined;

/** `8.73K`, `1.2M`. */
export function compact(number: number): string {
  compactFormat ??= new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
  return compactFormat.format(number);
}

/** An amount too small for its decimals is not shown as nothing. */
export function dollars(amount: number | null, decimals = 2): string {
  if (amount === null) return '–';
  const least = 10 ** -decimals;
  if (amount > 0 && amount < least / 2) return `<${dollars(least, decimals)}`;
  // Whole units first: 1.005 is stored as slightly less, and `toFixed` alone would round it down.
  const units = Math.round(Number((amount / least).toPrecision(15)));
  return `$${grouped((units * least).toFixed(decimals))}`;
}

/** Only none is 0%, and only all is 100%. */
export function percent(share: number | null): string {
  if (share === null) return '–';
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(share * 100)}%`;
}

export function isEmpty({ sessions, calls }: Totals): boolean {
  return sessions + calls === 0;
}

type Tokens = Pick<Totals, `${'input' | 'output' | 'cache_read' | 'cache_write'}_tokens`>;

/** Without those of the cache. */
export function tokensOf({ input_tokens, output_tokens }: Tokens): number {
  return input_tokens + output_tokens;
}

export function cachedTokensOf({ cache_read_tokens, cache_write_tokens }: Tokens): number {
  return cache_read_tokens + cache_write_tokens;
}

export function tokenDetail(tokens: Tokens): string {
  const cached = cachedTokensOf(tokens);
  const more = cached > 0 ? `; ${compact(cached)} more cached` : '';
  return `${compact(tokens.input_tokens)} in, ${compact(tokens.output_tokens)} out${more}`;
}
