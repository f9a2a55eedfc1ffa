import { costText } from '../../../display/cost.js';
import { shortName } from '../../../display/fit.js';
import { counted, grouped } from '../../../display/format.js';
import { WASTE_MEANINGS, wasteCost, wasteFigures } from '../../../display/waste.js';
import type { StatsResult, Waste } from '../../../query/stats/results.js';
import { style } from '../output.js';
import { tableLines } from '../table.js';
import type { ShortIds } from './place.js';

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

function causeLines(waste: Waste, ids: ShortIds): string[] {
  const { cause, calls, advice, sessions } = waste;
  if (calls === 0) return [`${style.bold(cause)}: none`, style.dim(WASTE_MEANINGS[cause])];
  const figures = [waste.estimated_cost_usd !== null && style.bold(wasteCost(waste)), ...wasteFigures(waste)];
  const rows = sessions.map((session) => [
    ids.get(session.session_id) ?? session.session_id,
    shortName(session.project ?? ''),
    shortName(session.title ?? ''),
    grouped(session.calls),
    wasteCost(session),
  ]);
  return [
    `${style.bold(cause)}: ${figures.filter(Boolean).join(', ')}`,
    style.dim(WASTE_MEANINGS[cause]),
    advice,
    '',
    ...tableLines(SESSION_COLUMNS, rows),
  ];
}
