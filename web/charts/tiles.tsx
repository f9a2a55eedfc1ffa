import type { ComponentChildren, JSX } from 'preact';
import { costText } from '../../display/cost.js';
import { compact, percent, tokenDetail } from '../../display/figures.js';
import { counted, grouped } from '../../display/format.js';
import type { Totals } from '../../query/stats/results.js';
import { LineCounts } from '../look/parts.js';
import { costOf, TOKENS } from './measures.js';

/** The headline figures. */
export function Tiles({ totals, activeDays }: { totals: Totals; activeDays: number }): JSX.Element {
  const { sessions, prompts, commands, edits, calls, estimated_cost_usd: cost } = totals;
  const unpriced = totals.unpriced_calls > 0 ? `, ${grouped(totals.unpriced_calls)} without a price` : '';
  const count = (number: number): string => (number < 1e6 ? grouped(number) : compact(number));
  const tiles = [
    tile('Sessions', count(sessions), activeDays > 0 ? `on ${counted(activeDays, 'day')}` : ''),
    tile('Prompts', count(prompts), sessions > 0 ? `${(prompts / sessions).toFixed(1)} a session` : ''),
    tile('Commands', commands > 0 && count(commands), `${percent(totals.failure_rate)} failed`),
    tile('Lines changed', edits > 0 && count(totals.lines_added + totals.lines_removed), <LineCounts of={totals} />),
    tile('Tokens', calls > 0 && TOKENS.amount(totals), tokenDetail(totals)),
    tile(
      costOf(totals).name,
      cost !== null && costText(totals, cost < 1000 ? 2 : 0),
      `in ${counted(calls, 'call')}${unpriced}`,
    ),
  ];
  return <dl class="tiles">{tiles}</dl>;
}

function tile(name: string, value: string | false, detail: ComponentChildren): JSX.Element {
  return (
    <div class={value ? undefined : 'absent'}>
      <dt>{name}</dt>
      <dd>{value || '–'}</dd>
      <dd>{value ? detail : 'none recorded'}</dd>
    </div>
  );
}
