export interface Totals {
  readonly sessions: number;
  readonly prompts: number;
  readonly commands: number;
  readonly failed_commands: number;
  /** From 0 to 1. Null without commands. */
  readonly failure_rate: number | null;
  readonly edits: number;
  readonly lines_added: number;
  readonly lines_removed: number;
  readonly calls: number;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly cache_read_tokens: number;
  readonly cache_write_tokens: number;
  /** Null where no call logged a cost, which is not the same as free. */
  readonly cost_usd: number | null;
}

export interface Group extends Totals {
  /** Null gathers what has no project, no model or no date. */
  readonly key: string | null;
}

export const GROUPINGS = ['project', 'model', 'month', 'archive', 'source'] as const;

export type Grouping = (typeof GROUPINGS)[number];

/** What `stats --json` prints. */
export interface StatsResult {
  readonly total: Totals;
  readonly by: Grouping | null;
  /** Empty without `by`. */
  readonly groups: readonly Group[];
}
