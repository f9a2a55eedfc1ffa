import { UNNAMED } from '../../../display/figures.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Group, Totals } from '../../../query/stats/results.js';
import { SPLITS } from '../../../query/viewer/overview-results.js';
import { costOf, type Measure, PROMPTS, TOKENS } from '../../charts/measures.js';
import type { Choice } from '../parts/buttons.js';
import { sourceLabel } from '../state/server.js';

/** The first is the default. */
export const MEASURES = ['prompts', 'tokens', 'cost'] as const;

export const PICKABLE = [...SPLITS, 'branch'] as const;
export type Pickable = (typeof PICKABLE)[number];

export function labelled<Value extends string>(values: readonly Value[]): Choice<Value>[] {
  return values.map((value) => ({ value, label: value.charAt(0).toUpperCase() + value.slice(1) }));
}

/** The address may hold anything. */
export function chosen<Value extends string>(values: readonly [Value, ...Value[]], given?: string): Value {
  return values.find((value) => value === given) ?? values[0];
}

export function measureOf(name: (typeof MEASURES)[number], total: Totals): Measure {
  return { prompts: PROMPTS, tokens: TOKENS, cost: costOf(total) }[name];
}

/** What stands for a row's group in the address. */
export function keyOf(row: Group, by: Pickable): string {
  return row[by] ?? UNNAMED[by];
}

export function nameOf(key: string, by: Pickable): string {
  return safeLine(by === 'source' ? sourceLabel(key) : key);
}

export function noneRecorded({ name }: Measure): string {
  return `These sessions record no ${name.toLowerCase()}.`;
}
