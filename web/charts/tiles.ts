import { costText } from '../../display/cost.js';
import { compact, percent, tokenDetail } from '../../display/figures.js';
import { counted, grouped } from '../../display/format.js';
import type { Totals } from '../../query/stats/results.js';
import { costOf, TOKENS } from './measures.js';

/** One of the headline figures. */
export interface Tile {
  readonly name: string;
  /** Null where none was recorded. */
  readonly value: string | null;
  readonly detail: string | Pick<Totals, 'lines_added' | 'lines_removed'>;
}

export function tilesOf(totals: Totals, activeDays: number): Tile[] {
  const { sessions, prompts, commands, edits, calls, estimated_cost_usd: cost } = totals;
  const unpriced = totals.unpriced_calls > 0 ? `, ${grouped(totals.unpriced_calls)} without a price` : '';
  const count = (number: number): string => (number < 1e6 ? grouped(number) : compact(number));
  const tile = (name: string, value: string | false, detail: Tile['detail']): Tile =>
    value ? { name, value, detail } : { name, value: null, detail: 'none recorded' };
  return [
    tile('Sessions', count(sessions), activeDays > 0 ? `on ${counted(activeDays, 'day')}` : ''),
    tile('Prompts', count(prompts), sessions > 0 ? `${(prompts / sessions).toFixed(1)} a session` : ''),
    tile('Commands', commands > 0 && count(commands), `${percent(totals.failure_rate)} failed`),
    tile('Lines changed', edits > 0 && count(totals.lines_added + totals.lines_removed), totals),
    tile('Tokens', calls > 0 && TOKENS.amount(totals), tokenDetail(totals)),
    tile(
      costOf(totals).name,
      cost !== null && costText(totals, cost < 1000 ? 2 : 0),
      `in ${counted(calls, 'call')}${unpriced}`,
    ),
  ];
}
