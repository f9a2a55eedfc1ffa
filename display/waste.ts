// How `stats --waste` and the viewer word what habits cost.
import type { StatsResult, Waste, WasteCause } from '../query/stats/results.js';
import { ESTIMATE_MARK } from './cost.js';
import { compact, dollars, percent } from './figures.js';
import { counted, grouped } from './format.js';

export const WASTE_MEANINGS: Readonly<Record<WasteCause, string>> = {
  pause: 'Caches that expired and were written again, less what reading them would have cost.',
  'long-context': "Input beyond a call's first 100,000 tokens.",
};

/** A part of a call's cost is an estimate, even where the whole was logged. */
export function wasteCost({ estimated_cost_usd }: Pick<Waste, 'estimated_cost_usd'>): string {
  return (estimated_cost_usd === null ? '' : ESTIMATE_MARK) + dollars(estimated_cost_usd);
}

/** What follows a cause's cost. */
export function wasteFigures({ calls, tokens, share, unpriced_calls }: Waste): string[] {
  return [
    share !== null && `${percent(share)} of the cost`,
    `${compact(tokens)} tokens in ${counted(calls, 'call')}`,
    unpriced_calls > 0 && `${grouped(unpriced_calls)} with no known price`,
  ].filter((figure) => figure !== false);
}

export function wasteNotes({ total, waste = [], unjudged_calls = 0 }: StatsResult): string[] {
  const isListed = waste.some(({ calls }) => calls > 0);
  return [
    isListed &&
      total.estimated_calls === 0 &&
      `${ESTIMATE_MARK} marks an estimate: logged costs, divided by list prices.`,
    unjudged_calls > 0 && `Not judged: ${counted(unjudged_calls, 'call')} that the logs hold only as totals.`,
  ].filter((note) => note !== false);
}
