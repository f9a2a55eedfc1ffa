import { UNNAMED } from '../../display/figures.js';
import { shortName } from '../../display/fit.js';
import type { Group, Grouping } from '../../query/stats/results.js';

/** One project, model or archive as the charts show it, or all the small ones together. */
export interface Series {
  readonly label: string;
  readonly colour: string;
  readonly groups: readonly Group[];
}

/** The stylesheet has this many. */
const COLOURS = 7;
const REST = 'var(--rest)';

/** The groups that weigh most in prompts or in cost, and the rest as one. Each has the same colour in every chart. */
export function seriesOf(by: Grouping, groups: readonly Group[]): Series[] {
  return heaviest(by, groups, overallWeight(groups));
}

/** For a ranking by one measure: the groups that have most of it, in the colours that they have elsewhere. */
export function seriesBy(by: Grouping, groups: readonly Group[], measure: (group: Group) => number | null): Series[] {
  const colours = new Map(seriesOf(by, groups).flatMap(({ colour, groups }) => groups.map((group) => [group, colour])));
  return heaviest(by, groups, (group) => measure(group) ?? 0).map((series) => {
    const [group, ...others] = series.groups;
    return { ...series, colour: (group && others.length === 0 && colours.get(group)) || REST };
  });
}

/** The colour of the series that holds a group. */
export function colourOf(series: readonly Series[], key: string | null): string {
  return series.find(({ groups }) => groups.some((group) => group.key === key))?.colour ?? REST;
}

function overallWeight(groups: readonly Group[]): (group: Group) => number {
  const prompts = sum(groups, (group) => group.prompts) || 1;
  const cost = sum(groups, (group) => group.estimated_cost_usd) || 1;
  return (group) => group.prompts / prompts + (group.estimated_cost_usd ?? 0) / cost;
}

function heaviest(by: Grouping, groups: readonly Group[], weight: (group: Group) => number): Series[] {
  const ranked = groups.filter((group) => weight(group) > 0).sort((a, b) => weight(b) - weight(a));
  const rest = ranked.length > COLOURS ? ranked.splice(COLOURS - 1) : [];
  const series = ranked.map((group, n) => ({
    label: shortName(group.key ?? UNNAMED[by]),
    // Models take the colours from the other end, so that they are not mistaken for projects.
    colour: `var(--series-${by === 'model' ? COLOURS - 1 - n : n})`,
    groups: [group],
  }));
  return rest.length > 0 ? [...series, { label: `other ${by}s`, colour: REST, groups: rest }] : series;
}

export function sum<Row>(rows: readonly Row[], value: (row: Row) => number | null): number {
  return rows.reduce((total, row) => total + (value(row) ?? 0), 0);
}
