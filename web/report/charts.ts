import type * as PlotTypes from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { ESTIMATE_MARK } from '../../library/display/cost.js';
import { compact, dollars, percent, shortName } from '../../library/display/figures.js';
import { counted } from '../../library/display/format.js';
import type { Hour, Period, Slice, Span } from '../../query/stats/report.js';
import type { Totals } from '../../query/stats/results.js';
import { type Html, html } from '../look/html.js';
import { type Series, sum } from './series.js';

// Not a static import, which the bundle would hoist, and every command would wait for.
const Plot = await import('@observablehq/plot');

/** What a chart counts. */
export interface Measure {
  readonly name: string;
  of(totals: Totals): number | null;
  text(value: number): string;
  tick(value: number): string;
  /** Has no fractions, so its axis has none. */
  readonly whole?: boolean;
}

export const PROMPTS: Measure = {
  name: 'Prompts',
  of: (group) => group.prompts,
  text: (value) => counted(value, 'prompt'),
  tick: compact,
  whole: true,
};

export const COST: Measure = {
  name: 'Cost',
  of: (group) => group.estimated_cost_usd,
  text: (value) => dollars(value),
  tick: (value) =>
    value > 0 && value < 1 ? dollars(value, Math.max(2, compact(value).length - 2)) : `$${compact(value)}`,
};

export const ESTIMATED_COST: Measure = {
  ...COST,
  name: 'Estimated cost',
  text: (value) => ESTIMATE_MARK + dollars(value),
};

/** The stylesheet shows the one that is nearest to the room there is. */
const WIDTHS = { small: 320, medium: 480, large: 700, huge: 1000 } as const;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const INTERVALS = { day: 'day', week: 'monday', month: 'month', year: 'year' } as const;
const FEWEST_BARS = 14;

const { document } = parseHTML('<!doctype html><html><body></body></html>');

/** Text in an SVG shrinks with it, and the page has no script, so each chart is drawn at several widths. */
function chart(ariaLabel: string, draw: (width: number) => PlotTypes.PlotOptions): Html {
  const drawings = Object.entries(WIDTHS).map(([size, width]) => {
    const svg = Plot.plot({ document, width, ariaLabel, className: size, ...draw(width) });
    svg.querySelector('style')?.remove();
    svg.setAttribute('role', 'img');
    // Plot sets labels as text nodes, which linkedom escapes.
    return { markup: svg.outerHTML };
  });
  return html`<div class="chart">${drawings}</div>`;
}

/** Stacked bars over time. Local days are drawn as UTC days, which all have one length. */
export function timeline(span: Span, slices: readonly Slice[], series: readonly Series[], measure: Measure): Html {
  const interval = Plot.utcInterval(INTERVALS[span.period]);
  const end = interval.offset(interval.floor(new Date(span.last)));
  const start = new Date(Math.min(+interval.floor(new Date(span.first)), +interval.offset(end, -FEWEST_BARS)));
  const bars = interval.range(start, end).length;

  const stacks = series.map(({ label, colour, groups }) => {
    const keys = new Set(groups.map((group) => group.key));
    const values = new Map<string, number>();
    for (const { start, key, value } of slices) if (keys.has(key)) values.set(start, (values.get(start) ?? 0) + value);
    return { label, colour, pieces: [...values].map(([day, value]) => ({ label, colour, day: new Date(day), value })) };
  });
  const pieces = stacks.flatMap((stack) => stack.pieces);
  const heights = new Map<string, number>();
  for (const { start, value } of slices) heights.set(start, (heights.get(start) ?? 0) + value);
  const ticks = measure.whole ? Math.min(4, Math.max(...heights.values())) : 4;

  const plot = chart(`${measure.name} by ${span.period}`, (width) => {
    const inset = Math.min(3, Math.max(-0.5, (0.12 * width) / bars));
    return {
      height: width < WIDTHS.large ? 200 : 230,
      marginTop: 10,
      marginLeft: 50,
      marginRight: 10,
      marginBottom: 34,
      x: { type: 'utc', domain: [start, end], ticks: width / 110, tickSize: 4, label: null },
      y: { nice: ticks, ticks, tickSize: 0, tickFormat: measure.tick, label: null, grid: true },
      color: { type: 'identity' },
      marks: [
        Plot.rectY(pieces, {
          x: 'day',
          y: 'value',
          fill: 'colour',
          interval,
          insetLeft: inset,
          insetRight: inset,
          title: ({ label, day, value }) => `${label}, ${periodName(day, span.period)}: ${measure.text(value)}`,
        }),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ],
    };
  });
  const legend = stacks
    .filter((stack) => stack.pieces.length > 0)
    .map(({ label, colour }) => html`<li><i style="background:${colour}"></i><bdi>${label}</bdi></li>`);
  return html`${plot}<ul class="legend">${legend}</ul>`;
}

/** A bar for each series, under its name and amount. */
export function ranking(title: string, series: readonly Series[], measure: Measure): Html {
  const rows = series
    .map(({ label, colour, groups }) => ({ label, colour, rest: groups.length > 1, value: sum(groups, measure.of) }))
    .filter(({ value }) => value > 0)
    .sort((a, b) => Number(a.rest) - Number(b.rest) || b.value - a.value);
  const total = sum(rows, (row) => row.value);
  // Two names can be the same once they are shortened, so the position is the key.
  const y = (_: unknown, n: number): number => n;
  const bar = { y, insetTop: 22, insetBottom: 10, rx: 4 };
  const text = { y, dy: -9, fontSize: 13, fill: 'var(--text)' };
  return chart(title, (width) => ({
    height: 40 * rows.length,
    margin: 0,
    x: { axis: null, domain: [0, total] },
    y: { axis: null, type: 'band', padding: 0 },
    color: { type: 'identity' },
    marks: [
      Plot.barX(rows, { ...bar, x1: 0, x2: total, fill: 'var(--track)' }),
      Plot.barX(rows, { ...bar, x1: 0, x2: ({ value }) => Math.max(value, total / 100), fill: 'colour' }),
      Plot.text(rows, {
        ...text,
        // Plot takes a CJK character to be as narrow as a letter.
        text: ({ label }) => shortName(label, Math.floor((width - 150) / 6.5)),
        frameAnchor: 'left',
        lineWidth: (width - 150) / 12,
        textOverflow: 'ellipsis',
      }),
      Plot.text(rows, {
        ...text,
        text: ({ value }) => measure.text(value),
        frameAnchor: 'right',
        dx: -44,
        fontWeight: 600,
      }),
      Plot.text(rows, {
        ...text,
        text: ({ value }) => percent(value / total),
        frameAnchor: 'right',
        fill: 'currentColor',
      }),
    ],
  }));
}

/** Prompts by weekday and hour. */
export function weekGrid(hours: readonly Hour[]): Html {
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

/** `15 Sep 2026`, `week of 14 Sep 2026`, `Sep 2026` or `2026`, for a day that is held as UTC midnight. */
export function periodName(start: Date, period: Period = 'day'): string {
  const [, day, month, year] = start.toUTCString().split(' ');
  const date = `${Number(day)} ${month} ${year}`;
  return { day: date, week: `week of ${date}`, month: `${month} ${year}`, year: `${year}` }[period];
}
