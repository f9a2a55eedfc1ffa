import type { Context } from 'hono';
import { UNNAMED } from '../../display/figures.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { BAR_PERIODS, type OverviewChoice, pickedPeriod, SPLITS } from '../../query/viewer/overview-results.js';
import { optionsOf } from './request.js';

/** A model, and a group with no name such as `(no project)`, can be picked although no filter selects them. */
export function overviewRequest(c: Context): [FilterOptions, OverviewChoice] {
  const given = c.req.query();
  const { project, source, branch, since, until, zone } = optionsOf(c);
  const [noProject, noBranch] = [given.project === UNNAMED.project, given.branch === UNNAMED.branch];
  return [
    { project: noProject ? undefined : project, branch: noBranch ? undefined : branch, source, since, until, zone },
    {
      by: SPLITS.find((name) => name === given.by) ?? SPLITS[0],
      period: BAR_PERIODS.find((name) => name === given.period),
      picked: pickedPeriod(given),
      keys: {
        project: noProject ? null : undefined,
        branch: noBranch ? null : undefined,
        model: given.model === UNNAMED.model ? null : given.model,
      },
    },
  ];
}
