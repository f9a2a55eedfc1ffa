import { UNNAMED } from '../../../display/figures.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Group, Totals } from '../../../query/stats/results.js';
import { costOf, type Measure, PROMPTS, TOKENS } from '../../charts/measures.js';
import { sourceLabel } from '../state/server.js';

// The first of each list is the default.

export const MEASURES = [
  { value: 'prompts', label: 'Prompts' },
  { value: 'tokens', label: 'Tokens' },
  { value: 'cost', label: 'Cost' },
] as const;

export const SPLITS = [
  { value: 'project', label: 'Project' },
  { value: 'source', label: 'Source' },
  { value: 'model', label: 'Model' },
] as const;

export const PERIODS = [
  { value: 'month', label: 'Month' },
  { value: 'week', label: 'Week' },
  { value: 'day', label: 'Day' },
] as const;

export type Split = (typeof SPLITS)[number]['value'];
export type BarPeriod = (typeof PERIODS)[number]['value'];

/** What the overview counts, and how it divides that. */
export interface Breakdown {
  readonly measure: Measure;
  readonly by: Split;
  readonly period: BarPeriod;
}

/** The address may hold anything. */
export function chosen<Value extends string>(
  choices: readonly [{ value: Value }, ...{ value: Value }[]],
  given?: string,
): Value {
  return (choices.find(({ value }) => value === given) ?? choices[0]).value;
}

export function measureOf(name: (typeof MEASURES)[number]['value'], total: Totals): Measure {
  return { prompts: PROMPTS, tokens: TOKENS, cost: costOf(total) }[name];
}

/** What stands for a row's group in the address. */
export function keyOf(row: Group, by: Split): string {
  return row[by] ?? UNNAMED[by];
}

export function nameOf(key: string, by: Split): string {
  return by === 'source' ? sourceLabel(key) : safeLine(key);
}
