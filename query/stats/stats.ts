import { IS_RUN } from '../../pipeline/outcome.js';
import { EDIT_TOTALS } from '../sessions/session-steps.js';
import { COST_COLUMNS, callsWhere, pricesDateOf, sumOf } from './cost.js';
import { PERIODS } from './local-time.js';
import type { Group, Grouping, StatsResult, Totals } from './results.js';
import type { Scope } from './stats-scope.js';
import { readWaste, unjudgedCalls } from './waste.js';

/** The calls, tokens and cost of a group of steps. */
export const USAGE_COLUMNS = `
  ${callsWhere('true')} AS calls,
  coalesce(sum(input_tokens), 0) AS input_tokens,
  coalesce(sum(output_tokens), 0) AS output_tokens,
  coalesce(sum(cache_read_tokens), 0) AS cache_read_tokens,
  coalesce(sum(cache_write_tokens), 0) AS cache_write_tokens,
  ${COST_COLUMNS}`;

const TOTALS = `
  count(DISTINCT session_id) FILTER (listed) AS sessions,
  count(*) FILTER (kind = 'prompt') AS prompts,
  count(*) FILTER (${IS_RUN}) AS commands,
  count(*) FILTER (failed) AS failed_commands,
  round(count(*) FILTER (failed) / nullif(count(*) FILTER (${IS_RUN}), 0), 6) AS failure_rate,
  ${EDIT_TOTALS},
  ${USAGE_COLUMNS}`;

/** The totals, and the sources that they come from. */
export async function overall(scope: Scope): Promise<{ total: Totals; sources: string[] }> {
  type Row = Totals & { sources: string[] | null };
  const [row] = await scope.rows<Row>(`SELECT ${TOTALS}, list(DISTINCT source) AS sources FROM facts`);
  const { sources, ...total } = row as Row;
  return { total, sources: sources ?? [] };
}

function keyColumns(by: Grouping): string {
  return by === 'session' ? 'session_id AS session, title' : `${PERIODS[by] ?? by} AS ${by}`;
}

/** Periods come in their order, and other groups with the highest cost first. A session can be in several rows. */
export function groups(scope: Scope, by: readonly [Grouping, ...Grouping[]]): Promise<Group[]> {
  // The rows of one project stay together when it is divided further, so each level is ranked by its own sums.
  const order = by.map((name, level) => {
    const within = `OVER (PARTITION BY ${by.slice(0, level + 1).join(', ')})`;
    const rank = `${sumOf('estimated_cost_usd', within)} DESC NULLS LAST, sum(prompts) ${within} DESC`;
    return name in PERIODS ? name : `${rank}, ${name}`;
  });
  return scope.rows(
    `SELECT ${by[0]} AS key, * FROM (SELECT ${by.map(keyColumns).join(', ')}, ${TOTALS} FROM facts GROUP BY ALL)
     ORDER BY ${order.join(', ')}`,
  );
}

/** A result, and the sources of its sessions. */
export interface SourcedStats {
  readonly stats: StatsResult;
  readonly sources: readonly string[];
}

export async function readStats(scope: Scope, by: readonly Grouping[], withWaste = false): Promise<SourcedStats> {
  const [first, ...others] = by;
  const { total, sources } = await overall(scope);
  const stats = {
    total,
    by: others.length > 0 ? by : (first ?? null),
    groups: first ? await groups(scope, [first, ...others]) : [],
    ...(withWaste && {
      waste: await readWaste(scope, total.estimated_cost_usd),
      unjudged_calls: await unjudgedCalls(scope),
    }),
    ...(await pricesDateOf([total], scope.pricesDate)),
  };
  return { stats, sources };
}
