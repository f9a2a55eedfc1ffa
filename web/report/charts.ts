import type * as PlotTypes from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { percent } from '../../display/figures.js';
import { shortName } from '../../display/fit.js';
import type { Hour, Slice, Span } from '../../query/stats/report.js';
import { type Measure, PROMPTS } from '../charts/measures.js';
import { type Series, sum } from '../charts/series.js';
import { Plot, stackedBars } from '../charts/stacked-bars.js';
import { type Html, html } from '../look/html.js';

/** The stylesheet shows the one that is nearest to the room there is. */
const WIDTHS = { small: 320, medium: 480, large: 700, huge: 1000 } as const;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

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

export function timeline(span: Span, slices: readonly Slice[], series: readonly Series[], measure: Measure): Html {
  const stacks = series.map(({ label, colour, groups }) => {
    const keys = new Set(groups.map((group) => group.key));
    const values = new Map<string, number>();
    for (const { start, key, value } of slices) if (keys.has(key)) values.set(start, (values.get(start) ?? 0) + value);
    return { label, colour, pieces: [...values].map(([day, value]) => ({ label, colour, day: new Date(day), value })) };
  });
  const pieces = stacks.flatMap((stack) => stack.pieces);
  const options = stackedBars(span, pieces, measure);
  const plot = chart(`${measure.name} by ${span.period}`, (width) => ({
    ...options(width),
    height: width < WIDTHS.large ? 200 : 230,
  }));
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
