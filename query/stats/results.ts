/** What some model calls cost, in US dollars. */
export interface Cost {
  /** What the logs say. Null where no call logged a cost, which is not the same as free. */
  readonly cost_usd: number | null;
  /** `cost_usd`, plus list prices for the calls that logged none. Null where no call has either. */
  readonly estimated_cost_usd: number | null;
  /** Calls whose cost is an estimate. With none, the two amounts are equal. */
  readonly estimated_calls: number;
  /** Calls with no logged cost and no list price. They are in neither amount. */
  readonly unpriced_calls: number;
}

export interface PricesDate {
  /** The day of the list prices. Missing where nothing is estimated. */
  readonly prices_date?: string;
}

/** The edits that were made, and their lines. */
export type EditTotals = Readonly<Record<'edits' | 'lines_added' | 'lines_removed', number>>;

export interface Totals extends Cost, EditTotals {
  readonly sessions: number;
  readonly prompts: number;
  readonly commands: number;
  readonly failed_commands: number;
  /** From 0 to 1. Null without commands. */
  readonly failure_rate: number | null;
  readonly calls: number;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly cache_read_tokens: number;
  readonly cache_write_tokens: number;
}

export const GROUPINGS = [
  'project',
  'model',
  'day',
  'week',
  'month',
  'session',
  'archive',
  'source',
  'branch',
] as const;

export type Grouping = (typeof GROUPINGS)[number];

/**
 * A row has a field for each grouping that was asked for. A `day` is `2026-09-15`, a `week` is the day of its Monday,
 * a `month` is `2026-09` and a `session` is a `session_id`. Null gathers what has no project, no model, no branch or no date.
 */
export interface Group extends Totals, Readonly<Partial<Record<Grouping, string | null>>> {
  /** The value of the first grouping. */
  readonly key: string | null;
  /** Comes with `session`. */
  readonly title?: string | null;
}

/**
 * `pause`: a cache that was written again after it expired, less what reading it would have cost.
 * `long-context`: input beyond a call's first 100,000 tokens, unless it counts under `pause`.
 */
export type WasteCause = 'pause' | 'long-context';

/** What one habit cost. */
export interface Waste {
  readonly cause: WasteCause;
  readonly calls: number;
  readonly tokens: number;
  /** Null if none of the calls has a known price. */
  readonly estimated_cost_usd: number | null;
  /** Of the total cost, from 0 to 1. Null without a cost. */
  readonly share: number | null;
  /** The calls that the cost leaves out, since their model has no list price. */
  readonly unpriced_calls: number;
  readonly advice: string;
  /** The five where it cost most. */
  readonly sessions: readonly WastefulSession[];
}

/** The figures are those of one cause in this session. */
export interface WastefulSession extends Pick<Waste, 'calls' | 'tokens' | 'estimated_cost_usd'> {
  readonly session_id: string;
  readonly title: string | null;
  readonly project: string | null;
}

/** What `stats --json` prints. */
export interface StatsResult extends PricesDate {
  readonly total: Totals;
  /** A list if there are several. */
  readonly by: Grouping | readonly Grouping[] | null;
  /** Empty without `by`. */
  readonly groups: readonly Group[];
  /** Every cause, the dearest first. Only if `waste` was asked for. */
  readonly waste?: readonly Waste[];
  /** Comes with `waste`, which leaves out these calls: the logs hold them only as totals. */
  readonly unjudged_calls?: number;
}
