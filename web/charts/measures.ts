import { costText, ESTIMATE_MARK } from '../../display/cost.js';
import { compact, dollars, tokensOf } from '../../display/figures.js';
import { counted, grouped } from '../../display/format.js';
import type { Period } from '../../query/stats/report.js';
import type { Totals } from '../../query/stats/results.js';

/** What a chart counts. */
export interface Measure {
  readonly name: string;
  of(totals: Totals): number | null;
  /** `estimated` says that an estimate is part of this value. Only a cost shows that. */
  text(value: number, estimated?: boolean): string;
  /** A group's amount, to stand in a list. */
  amount(totals: Totals): string;
  tick(value: number): string;
  /** Has no fractions, so its axis has none. */
  readonly whole?: boolean;
}

export const PROMPTS: Measure = {
  name: 'Prompts',
  of: (group) => group.prompts,
  text: (value) => counted(value, 'prompt'),
  amount: (group) => grouped(group.prompts),
  tick: compact,
  whole: true,
};

export const TOKENS: Measure = {
  name: 'Tokens',
  of: tokensOf,
  text: (value) => `${compact(value)} tokens`,
  amount: (group) => compact(tokensOf(group)),
  tick: compact,
  whole: true,
};

const COST: Measure = {
  name: 'Cost',
  of: (group) => group.estimated_cost_usd,
  text: (value, estimated) => (estimated ? ESTIMATE_MARK : '') + dollars(value),
  amount: (group) => costText(group),
  tick: (value) =>
    value > 0 && value < 1 ? dollars(value, Math.max(2, compact(value).length - 2)) : `$${compact(value)}`,
};

const ESTIMATED_COST: Measure = { ...COST, name: 'Estimated cost' };

export function costOf({ estimated_calls }: Totals): Measure {
  return estimated_calls > 0 ? ESTIMATED_COST : COST;
}

/** Where there is no cost to divide, prompts stand in. */
export function costOrPrompts(totals: Totals): Measure {
  return totals.estimated_cost_usd ? costOf(totals) : PROMPTS;
}

/** The groups that have any of the measure, with the most first. */
export function ranked<Row extends Totals>(groups: readonly Row[], { of }: Measure): Row[] {
  return groups.filter(of).sort((a, b) => (of(b) ?? 0) - (of(a) ?? 0));
}

/** `15 Sep 2026`, `week of 14 Sep 2026`, `Sep 2026` or `2026`, for a day that is held as UTC midnight. */
export function periodName(start: Date, period: Period = 'day'): string {
  const [, day, month, year] = start.toUTCString().split(' ');
  const date = `${Number(day)} ${month} ${year}`;
  return { day: date, week: `week of ${date}`, month: `${month} ${year}`, year: `${year}` }[period];
}
