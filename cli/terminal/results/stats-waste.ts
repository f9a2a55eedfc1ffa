import { costText, ESTIMATE_MARK } from '../../../display/cost.js';
import { compact, dollars, percent } from '../../../display/figures.js';
import { shortName } from '../../../display/fit.js';
import { counted, grouped } from '../../../display/format.js';
import type { StatsResult, Waste, WasteCause } from '../../../query/stats/results.js';
import { style } from '../output.js';
import { tableLines } from '../table.js';
import type { ShortIds } from './place.js';

const MEANINGS: Readonly<Record<WasteCause, string>> = {
  pause: 'Caches that expired and were written again, less what reading them would have cost.',
  'long-context': "Input beyond a call's first 100,000 tokens.",
};

const SESSION_COLUMNS = [
  { name: 'session', whole: true },
  { name: 'project' },
  { name: 'title' },
  { name: 'calls', numeric: true },
  { name: 'cost', numeric: true },
];

export function wasteLines({ total, waste = [] }: StatsResult, ids: ShortIds): string[] {
  return [
    `${counted(total.calls, 'model call')} cost ${style.bold(costText(total))}.`,
    ...waste.flatMap((one) => ['', ...causeLines(one, ids)]),
  ];
}

export function wasteNotes({ total, waste = [], unjudged_calls = 0 }: StatsResult): string[] {
  const isListed = waste.some(({ calls }) => calls > 0);
  return [
    isListed &&
      total.estimated_calls === 0 &&
      `${ESTIMATE_MARK} marks an estimate: logged costs, divided by list prices.`,
    unjudged_calls > 0 && `Not judged: ${counted(unjudged_calls, 'call')} that the logs hold only as totals.`,
  ].filter((note) => note !== false);
}

function causeLines(waste: Waste, ids: ShortIds): string[] {
  const { cause, calls, tokens, share, unpriced_calls, advice, sessions } = waste;
  if (calls === 0) return [`${style.bold(cause)}: none`, style.dim(MEANINGS[cause])];
  const figures = [
    waste.estimated_cost_usd !== null && style.bold(estimate(waste)),
    share !== null && `${percent(share)} of the cost`,
    `${compact(tokens)} tokens in ${counted(calls, 'call')}`,
    unpriced_calls > 0 && `${grouped(unpriced_calls)} with no known price`,
  ];
  const rows = sessions.map((session) => [
    ids.get(session.session_id) ?? session.session_id,
    shortName(session.project ?? ''),
    shortName(session.title ?? ''),
    grouped(session.calls),
    estimate(session),
  ]);
  return [
    `${style.bold(cause)}: ${figures.filter(Boolean).join(', ')}`,
    style.dim(MEANINGS[cause]),
    advice,
    '',
    ...tableLines(SESSION_COLUMNS, rows),
  ];
}

function estimate({ estimated_cost_usd }: Pick<Waste, 'estimated_cost_usd'>): string {
  return (estimated_cost_usd === null ? '' : ESTIMATE_MARK) + dollars(estimated_cost_usd);
}
