import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { JSX } from 'preact';
import { percent } from '../../display/figures.js';
import { groupBy } from '../../pipeline/lists.js';
import type { Hour, Slice, Span } from '../../query/stats/report.js';
import type { Cost } from '../../query/stats/results.js';
import { type Measure, PROMPTS } from '../charts/measures.js';
import { type Series, sum } from '../charts/series.js';
import { stackedBars } from '../charts/stacked-bars.js';
import { Share } from '../look/parts.js';

/** The stylesheet shows the one that is nearest to the room there is. */
const WIDTHS = { small: 320, medium: 480, large: 700, huge: 1000 } as const;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

const { document } = parseHTML('<!doctype html><html><body></body></html>');

/** Text in an SVG shrinks with it, and the page has no script, so each chart is drawn at several widths. */
function chart(ariaLabel: string, draw: (width: number) => Plot.PlotOptions): JSX.Element {
  const drawings = Object.entries(WIDTHS).map(([size, width]) => {
    const svg = Plot.plot({ document, width, ariaLabel, className: size, ...draw(width) });
    svg.querySelector('style')?.remove();
    svg.setAttribute('role', 'img');
    return svg.outerHTML;
  });
  // Plot sets labels as text nodes, which linkedom escapes.
  return <div class="chart soft" dangerouslySetInnerHTML={{ __html: drawings.join('') }} />;
}

interface SeriesProps {
  readonly series: readonly Series[];
  readonly measure: Measure;
}

export function Timeline({
  span,
  slices,
  series,
  measure,
}: SeriesProps & { span: Span; slices: readonly Slice[] }): JSX.Element {
  const stacks = series.map(({ label, colour, groups }) => {
    const keys = new Set(groups.map((group) => group.key));
    const own = slices.filter(({ key }) => keys.has(key));
    const pieces = [...groupBy(own, ({ start }) => start)].map(([day, parts]) => ({
      label,
      colour,
      day: new Date(day),
      value: sum(parts, ({ value }) => value),
      estimated: hasEstimate(parts),
    }));
    return { label, colour, pieces };
  });
  const pieces = stacks.flatMap((stack) => stack.pieces);
  const options = stackedBars(span, pieces, measure);
  const plot = chart(`${measure.name} by ${span.period}`, (width) => ({
    ...options(width),
    height: width < WIDTHS.large ? 200 : 230,
  }));
  const legend = stacks
    .filter((stack) => stack.pieces.length > 0)
    .map(({ label, colour }) => (
      <li>
        <i style={{ background: colour }} />
        <bdi>{label}</bdi>
      </li>
    ));
  return (
    <>
      {plot}
      <ul class="legend soft">{legend}</ul>
    </>
  );
}

export function Ranking({ series, measure }: SeriesProps): JSX.Element {
  const rows = series
    .map(({ label, colour, groups }) => ({
      label,
      colour,
      groups,
      rest: groups.length > 1,
      value: sum(groups, measure.of),
    }))
    .filter(({ value }) => value > 0)
    .sort((a, b) => Number(a.rest) - Number(b.rest) || b.value - a.value);
  const total = sum(rows, (row) => row.value);
  const items = rows.map(({ label, colour, groups, value }) => (
    <li>
      <Share
        name={label}
        note={percent(value / total)}
        amount={measure.text(value, hasEstimate(groups))}
        share={value / total}
        colour={colour}
      />
    </li>
  ));
  return <ol class="ranking">{items}</ol>;
}

function hasEstimate(parts: readonly Pick<Cost, 'estimated_calls'>[]): boolean {
  return parts.some(({ estimated_calls }) => estimated_calls > 0);
}

/** Prompts by weekday and hour. */
export function WeekGrid({ hours }: { hours: readonly Hour[] }): JSX.Element {
  const day = [...Array(24).keys()];
  const most = Math.max(...hours.map((hour) => hour.prompts));
  const clock = (hour: number): string => `${String(hour).padStart(2, '0')}:00`;
  const cell = { x: 'hour', y: 'weekday', inset: 1, rx: 3 };
  const week = WEEKDAYS.flatMap((_, n) => day.map((hour) => ({ weekday: n + 1, hour })));
  return chart('Prompts by weekday and hour', (width) => ({
    height: Math.min(230, 40 + width * 0.4),
    marginTop: 4,
    marginLeft: 36,
    marginRight: 0,
    marginBottom: 24,
    padding: 0,
    x: { ticks: [0, 6, 12, 18], tickFormat: clock, tickSize: 0, label: null, round: false },
    y: { tickFormat: (weekday: number) => WEEKDAYS[weekday - 1]?.slice(0, 3), tickSize: 0, label: null },
    opacity: { domain: [0, most], range: [0.15, 1] },
    marks: [
      Plot.cell(week, { ...cell, fill: 'var(--track)' }),
      Plot.cell(hours, {
        ...cell,
        fill: 'var(--series-0)',
        fillOpacity: 'prompts',
        title: ({ weekday, hour, prompts }) => `${WEEKDAYS[weekday - 1]}, ${clock(hour)}: ${PROMPTS.text(prompts)}`,
      }),
    ],
  }));
}
