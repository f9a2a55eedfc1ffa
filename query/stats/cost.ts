import type { Database } from '../../sinks/duckdb/engine.js';
import type { Cost, PricesDate } from './results.js';

/** Agents log fractions of a cent. Rounding to millionths drops only the noise of adding doubles. */
export function sumOf(amount: string, window = ''): string {
  return `round(fsum(${amount}) ${window}, 6)`;
}

/** A call's logged cost, or else its estimate. It fits the private steps and the public `usage` alike. */
export const BEST_COST = 'coalesce(cost_usd, estimated_cost_usd)';

/** Selects a `Cost` from a group of steps. */
export const COST_COLUMNS = `
  ${sumOf('cost_usd')} AS cost_usd,
  ${sumOf(BEST_COST)} AS estimated_cost_usd,
  count(estimated_cost_usd) FILTER (cost_usd IS NULL) AS estimated_calls,
  count(*) FILTER (kind = 'usage' AND ${BEST_COST} IS NULL) AS unpriced_calls`;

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
