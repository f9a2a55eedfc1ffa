import { expect, test } from 'vitest';
import { seriesBy, seriesOf } from '../../../web/charts/series.js';

const chatty = Array.from({ length: 7 }, (_, n) => ({ key: `chatty${n}`, prompts: 20, cost_usd: 0.05 }));
const dear = Object.entries({ gold: 80, silver: 9, bronze: 6 }).map(([key, cost_usd]) => ({
  key,
  prompts: 1,
  cost_usd,
}));
const groups = [...chatty, ...dear];

test('a ranking by cost names the dearest projects, however few prompts they have', () => {
  const series = seriesBy('project', groups, (group) => group.cost_usd);
  expect(series.slice(0, 3).map(({ label }) => label)).toEqual(['gold', 'silver', 'bronze']);
  expect(series.flatMap((each) => each.groups)).toHaveLength(groups.length);
});

test('no colour stands for one project in the ranking and for another in the timeline', () => {
  const owners = new Map(seriesOf('project', groups).map(({ colour, label }) => [colour, label]));
  const coloured = seriesBy('project', groups, (group) => group.cost_usd).filter(
    ({ colour }) => colour !== 'var(--rest)',
  );
  expect(coloured.length).toBeGreaterThan(0);
  for (const { colour, label } of coloured) expect(owners.get(colour)).toBe(label);
});
