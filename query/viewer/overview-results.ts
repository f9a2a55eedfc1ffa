import type { Span } from '../stats/report.js';
import type { Group, StatsResult } from '../stats/results.js';
import type { GroupKeys } from '../stats/stats-scope.js';

// The first of each list is the default.
export const SPLITS = ['project', 'source', 'model'] as const;
export const BAR_PERIODS = ['month', 'week', 'day'] as const;

export type Split = (typeof SPLITS)[number];
export type BarPeriod = (typeof BAR_PERIODS)[number];

/** `start` is the period's key in a `Group`. */
export interface PickedPeriod {
  readonly period: BarPeriod;
  readonly start: string;
}

/** A period stands in an address under its own name, as in `month=2026-09`. */
export function pickedPeriod(parameters: Readonly<Record<string, string | undefined>>): PickedPeriod | undefined {
  const period = BAR_PERIODS.find((name) => parameters[name]);
  return period && { period, start: parameters[period] ?? '' };
}

/** What the overview is asked for besides the filters. */
export interface OverviewChoice {
  readonly by: Split;
  /** Of a bar. Without it, the one that fits the span. */
  readonly period: BarPeriod | undefined;
  readonly picked: PickedPeriod | undefined;
  readonly keys: GroupKeys;
}

export interface Overview extends StatsResult {
  readonly by: Split;
  readonly active_days: number;
  readonly branches: readonly Group[];
  readonly sessions: readonly Group[];
  /** The chart, which the picked period does not narrow. Its rows are by period, and then by group. */
  readonly period: BarPeriod;
  readonly span: Span | null;
  readonly bars: readonly Group[];
  /** The groups with neither a period nor one of themselves picked, so that a pick changes no colour. */
  readonly palette: readonly Group[];
}
