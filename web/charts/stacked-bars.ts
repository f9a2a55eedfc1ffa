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
  readonly href?: string;
  readonly dimmed?: boolean;
}

const INTERVALS = { day: 'day', week: 'monday', month: 'month', year: 'year' } as const;
const FEWEST_BARS = 14;

/** Bars over time, for any width. */
export function stackedBars(
  span: Omit<Span, 'active_days'>,
  pieces: readonly Piece[],
  measure: Measure,
): (width: number) => Plot.PlotOptions {
  const interval = Plot.utcInterval(INTERVALS[span.period]);
  const end = interval.offset(interval.floor(new Date(span.last)));
  const start = new Date(Math.min(+interval.floor(new Date(span.first)), +interval.offset(end, -FEWEST_BARS)));
  const bars = interval.range(start, end).length;

  const heights = new Map<number, number>();
  for (const { day, value } of pieces) heights.set(+day, (heights.get(+day) ?? 0) + value);
  const ticks = measure.whole ? Math.min(4, Math.max(...heights.values())) : 4;

  return (width) => {
    const inset = Math.min(3, Math.max(-0.5, (0.12 * width) / bars));
    return {
      marginTop: 10,
      marginLeft: 50,
      marginRight: 16,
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
          href: 'href',
          fillOpacity: { value: ({ dimmed }) => (dimmed ? 0.3 : 1), scale: false },
          insetLeft: inset,
          insetRight: inset,
          title: ({ label, day, value }) => `${label}, ${periodName(day, span.period)}: ${measure.text(value)}`,
        }),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ],
    };
  };
}
