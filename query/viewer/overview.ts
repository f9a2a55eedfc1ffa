// The figures of the viewer's overview. Each is one that `stats` gives, and all go by one selection.
import type { Filter } from '../filter.js';
import { spanOf } from '../stats/report.js';
import { groups, readStats } from '../stats/stats.js';
import { type GroupKeys, type StatsSource, scopeOf } from '../stats/stats-scope.js';
import type { Overview, OverviewChoice } from './overview-results.js';

export async function readOverview(source: StatsSource, filter: Filter, choice: OverviewChoice): Promise<Overview> {
  const { by, keys, picked } = choice;
  // The chart keeps the periods around the one that is picked, so that another can be picked.
  const charted = await scopeOf(source, filter, keys);
  const selected = picked ? await scopeOf(source, filter, { ...keys, [picked.period]: picked.start }) : charted;
  const span = await spanOf(charted);
  const period = choice.period ?? (span === null || span.period === 'year' ? 'month' : span.period);
  const [{ stats }, bars, branches, sessions, selectedSpan, palette] = await Promise.all([
    readStats(selected, [by], true),
    groups(charted, [period, by]),
    groups(selected, ['branch']),
    groups(selected, ['session']),
    picked ? spanOf(selected) : span,
    scopeOf(source, ...withEvery(by, filter, keys)).then((scope) => groups(scope, [by])),
  ]);
  return { ...stats, by, period, span, active_days: selectedSpan?.active_days ?? 0, bars, branches, sessions, palette };
}

/** The selection without what it says of one grouping. */
function withEvery(by: OverviewChoice['by'], filter: Filter, keys: GroupKeys): [Filter, GroupKeys] {
  const lifted = { project: { projects: [] }, source: { sources: [] }, model: {} }[by];
  return [
    { ...filter, ...lifted },
    { ...keys, [by]: undefined },
  ];
}
