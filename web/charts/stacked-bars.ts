import * as Plot from '@observablehq/plot';
import type { Span } from '../../query/stats/report.js';
import { type Measure, periodName } from './measures.js';

/** One group's part of one bar. */
export interface Piece {
  readonly label: string;
  readonly colour: string;
  /** The start of its period. Local days are drawn as UTC days, which all have one length. */
  readonly day: Date;
  readonly value: number;
  readonly estimated: boolean;
  readonly href?: string;
  readonly dimmed?: boolean;
}

export const INTERVALS = { day: 'day', week: 'monday', month: 'month', year: 'year' } as const;
/** In pixels. */
const WIDEST_BAR = 64;
const LABEL_ROOM = { day: 44, week: 44, month: 30, year: 36 };
const MARGINS = { marginTop: 10, marginLeft: 50, marginRight: 16, marginBottom: 34 };

/** Bars over time, for any width. */
export function stackedBars(
  span: Omit<Span, 'active_days'>,
  pieces: readonly Piece[],
  measure: Measure,
): (width: number) => Plot.PlotOptions {
  const interval = Plot.utcInterval(INTERVALS[span.period]);
  const end = interval.offset(interval.floor(new Date(span.last)));
  const start = interval.floor(new Date(span.first));
  const starts = interval.range(start, end);
  const middleOf = (day: Date): Date => new Date((+day + +interval.offset(day)) / 2);

  const heights = new Map<number, number>();
  for (const { day, value } of pieces) heights.set(+day, (heights.get(+day) ?? 0) + value);
  const ticks = measure.whole ? Math.min(4, Math.max(...heights.values())) : 4;
  const columns = [...new Map(pieces.filter(({ href }) => href).map((piece) => [+piece.day, piece])).values()];

  return (width) => {
    const room = (width - MARGINS.marginLeft - MARGINS.marginRight) / starts.length;
    // Months differ in length, and their bars must not.
    const half = ((Math.min(WIDEST_BAR, Math.max(0.76 * room, room - 6)) / room) * (+end - +start)) / starts.length / 2;
    const axis =
      room < LABEL_ROOM[span.period]
        ? { ticks: width / 110, tickSize: 4 }
        : labelForEach(starts, middleOf, span.period);
    return {
      ...MARGINS,
      x: { type: 'utc', domain: [start, end], label: null, ...axis },
      y: { nice: ticks, ticks, tickSize: 0, tickFormat: measure.tick, label: null, grid: true },
      color: { type: 'identity' },
      marks: [
        // All the height of a bar's column is its link, since a low bar is hard to hit.
        columns.length > 0
          ? Plot.rectX(columns, { x1: 'day', x2: ({ day }) => interval.offset(day), href: 'href', fill: 'transparent' })
          : null,
        Plot.rectY(pieces, {
          x1: ({ day }) => new Date(+middleOf(day) - half),
          x2: ({ day }) => new Date(+middleOf(day) + half),
          y: 'value',
          fill: 'colour',
          href: 'href',
          fillOpacity: { value: ({ dimmed }) => (dimmed ? 0.3 : 1), scale: false },
          title: ({ label, day, value, estimated }) =>
            `${label}, ${periodName(day, span.period)}: ${measure.text(value, estimated)}`,
        }),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ],
    };
  };
}

/** Left to itself, the axis of a few bars would divide them, as into hours. The year stands where it changes. */
function labelForEach(
  starts: readonly Date[],
  middleOf: (day: Date) => Date,
  period: Span['period'],
): Plot.ScaleOptions {
  const labels = starts.map((day, n) => {
    const name = periodName(day, period === 'week' ? 'day' : period);
    return name.replace(/ (\d+)$/, starts[n - 1]?.getUTCFullYear() === day.getUTCFullYear() ? '' : '\n$1');
  });
  return { ticks: starts.map(middleOf), tickSize: 0, tickPadding: 7, tickFormat: (_, n) => labels[n] };
}
