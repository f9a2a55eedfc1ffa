import type { Group, Grouping, StatsResult, Totals } from './results.js';
import type { Scope } from './stats-scope.js';

/** Junie logs fractions of a cent. Rounding to millionths drops only the noise of adding doubles. */
export const COST = 'round(fsum(cost_usd), 6)';

const TOTALS = `
  count(DISTINCT session_id) FILTER (listed) AS sessions,
  count(*) FILTER (kind = 'prompt') AS prompts,
  count(*) FILTER (kind = 'command') AS commands,
  count(*) FILTER (failed) AS failed_commands,
  round(failed_commands / nullif(commands, 0), 6) AS failure_rate,
  count(*) FILTER (kind = 'edit') AS edits,
  coalesce(sum(lines_added) FILTER (kind = 'edit'), 0) AS lines_added,
  coalesce(sum(lines_removed) FILTER (kind = 'edit'), 0) AS lines_removed,
  count(*) FILTER (kind = 'usage') AS calls,
  coalesce(sum(input_tokens), 0) AS input_tokens,
  coalesce(sum(output_tokens), 0) AS output_tokens,
  coalesce(sum(cache_read_tokens), 0) AS cache_read_tokens,
  coalesce(sum(cache_write_tokens), 0) AS cache_write_tokens,
  ${COST} AS cost_usd`;

export async function totals(scope: Scope): Promise<Totals> {
  const [row] = await scope.rows<Totals>(`SELECT ${TOTALS} FROM facts`);
  return row as Totals;
}

/** Months are local and in order; other groups start with the highest cost. A session can be in several. */
export function groups(scope: Scope, by: Grouping): Promise<Group[]> {
  const [key, order] =
    by === 'month'
      ? ["strftime(occurred_at::TIMESTAMP, '%Y-%m')", 'key']
      : [by, 'cost_usd DESC NULLS LAST, prompts DESC, key'];
  return scope.rows(`SELECT ${key} AS key, ${TOTALS} FROM facts GROUP BY 1 ORDER BY ${order}`);
}

export async function readStats(scope: Scope, by: Grouping | undefined): Promise<StatsResult> {
  return { total: await totals(scope), by: by ?? null, groups: by ? await groups(scope, by) : [] };
}
