// The figures of the viewer's overview. Each is one that `stats` gives, and all go by one selection.
import { UserError } from '../../pipeline/errors.js';
import { parseTimeRange, type TimeRange } from '../../pipeline/time-range.js';
import type { Filter } from '../filter.js';
import { spanOf } from '../stats/report.js';
import { groups, readStats } from '../stats/stats.js';
import { type GroupKeys, type StatsSource, scopeOf } from '../stats/stats-scope.js';
import type { Overview, OverviewChoice, PickedPeriod } from './overview-results.js';

export async function readOverview(source: StatsSource, filter: Filter, choice: OverviewChoice): Promise<Overview> {
  const { by, keys, picked } = choice;
  // The chart keeps the periods around the one that is picked, so that another can be picked.
  const charted = await scopeOf(source, filter, keys);
  const selected = picked ? await scopeOf(source, within(filter, rangeOf(picked)), keys) : charted;
  const span = await spanOf(charted);
  const period = choice.period ?? (span === null || span.period === 'year' ? 'month' : span.period);
  const [stats, bars, branches, sessions, selectedSpan, palette] = await Promise.all([
    readStats(selected, [by], true),
    groups(charted, [period, by]),
    groups(selected, ['branch']),
    groups(selected, ['session']),
    picked ? spanOf(selected) : span,
    scopeOf(source, ...withEvery(by, filter, keys)).then((scope) => groups(scope, [by])),
  ]);
  return { ...stats, by, period, span, active_days: selectedSpan?.active_days ?? 0, bars, branches, sessions, palette };
}

function rangeOf({ period, start }: PickedPeriod): TimeRange {
  if (!(period === 'month' ? /^\d{4}-\d\d$/ : /^\d{4}-\d\d-\d\d$/).test(start)) {
    throw new UserError(`"${start}" names no ${period}.`);
  }
  const { from, to } = parseTimeRange(start);
  const first = new Date(from);
  return { from, to: period === 'week' ? first.setDate(first.getDate() + 7) : to };
}

function within(filter: Filter, { from, to }: TimeRange): Filter {
  return { ...filter, from: Math.max(from, filter.from ?? from), to: Math.min(to, filter.to ?? to) };
}

/** The selection without what it says of one grouping. */
function withEvery(by: OverviewChoice['by'], filter: Filter, keys: GroupKeys): [Filter, GroupKeys] {
  const lifted = { project: { projects: [] }, source: { sources: [] }, model: {} }[by];
  return [
    { ...filter, ...lifted },
    { ...keys, [by]: undefined },
  ];
}
