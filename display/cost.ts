// How a cost is written, so that an estimate never passes for what a log said.
import type { Cost, PricesDate } from '../query/stats/results.js';
import { dollars } from './figures.js';
import { counted } from './format.js';

export const ESTIMATE_MARK = '~';

/** `$1.20` as logged, or `~$1.20` if any of it is an estimate. */
export function costText(cost: Cost, decimals = 2): string {
  return (cost.estimated_calls > 0 ? ESTIMATE_MARK : '') + dollars(cost.estimated_cost_usd, decimals);
}

/** A sentence on the estimates among these costs, and one on the calls that they leave out. */
export function costNotes(costs: readonly Cost[], { prices_date }: PricesDate): string[] {
  const count = (field: 'estimated_calls' | 'unpriced_calls'): number =>
    costs.reduce((sum, cost) => sum + cost[field], 0);
  const [estimated, unpriced] = [count('estimated_calls'), count('unpriced_calls')];
  const prices = prices_date ? `list prices of ${prices_date}` : 'list prices';
  return [
    estimated > 0 &&
      `${ESTIMATE_MARK} marks an estimate: ${prices}, for ${counted(estimated, 'call')} with no logged cost.`,
    unpriced > 0 && `The cost leaves out ${counted(unpriced, 'call')} with no known price.`,
  ].filter((note) => note !== false);
}
