import type { Database } from '../../sinks/duckdb/engine.js';
import type { Cost, PricesDate } from './results.js';

/** Agents log fractions of a cent. Rounding to millionths drops only the noise of adding doubles. */
export function sumOf(amount: string, window = ''): string {
  return `round(fsum(${amount}) ${window}, 6)`;
}

/** A call's logged cost, or else its estimate. It fits the private steps and the public `usage` alike. */
export const BEST_COST = 'coalesce(cost_usd, estimated_cost_usd)';

/** Counts the model calls in the steps that meet a condition. A row that does not say how many it sums counts as one. */
export function callsWhere(condition: string): string {
  return `coalesce(sum(greatest(summed_calls, 1)) FILTER (kind = 'usage' AND ${condition}), 0)`;
}

export const ESTIMATED_CALLS = callsWhere('cost_usd IS NULL AND estimated_cost_usd IS NOT NULL');

/** Selects a `Cost` from a group of steps. */
export const COST_COLUMNS = `
  ${sumOf('cost_usd')} AS cost_usd,
  ${sumOf(BEST_COST)} AS estimated_cost_usd,
  ${ESTIMATED_CALLS} AS estimated_calls,
  ${callsWhere(`${BEST_COST} IS NULL`)} AS unpriced_calls`;

/** A result names that day only where it holds an estimate. */
export async function pricesDateOf(costs: readonly Cost[], find: () => Promise<string | null>): Promise<PricesDate> {
  const date = costs.some(({ estimated_calls }) => estimated_calls > 0) && (await find());
  return date ? { prices_date: date } : {};
}

export function archivePricesDate(db: Database, costs: readonly Cost[]): Promise<PricesDate> {
  return pricesDateOf(costs, async () => {
    const [row] = await db.rows<{ value: string }>("SELECT value FROM _etl.meta WHERE key = 'prices_date'");
    return row?.value ?? null;
  });
}
