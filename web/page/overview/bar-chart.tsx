import * as Plot from '@observablehq/plot';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import {
  type BarPeriod,
  type Overview,
  type PickedPeriod,
  pickedPeriod,
} from '../../../query/viewer/overview-results.js';
import type { Measure } from '../../charts/measures.js';
import { colourOf, type Series } from '../../charts/series.js';
import { INTERVALS, stackedBars } from '../../charts/stacked-bars.js';
import { address, useParameters } from '../state/address.js';
import { keyOf, nameOf, noneRecorded } from './choices.js';
import { withPeriod } from './selection.js';

interface BarChartProps {
  readonly overview: Overview;
  readonly measure: Measure;
  readonly series: readonly Series[];
}

/** Each bar is a link that adds its period to the selection, or takes it off. */
export function BarChart({ overview: { by, period, span, bars }, measure, series }: BarChartProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const picked = pickedPeriod(useParameters());
  const pieces = bars.flatMap((row) => {
    const [start, value] = [row.key, measure.of(row)];
    if (start === null || !value) return [];
    return {
      label: nameOf(keyOf(row, by), by),
      colour: colourOf(series, row[by] ?? null),
      day: new Date(start),
      value,
      estimated: row.estimated_calls > 0,
      href: withPeriod(period, picked?.period === period && picked.start === start ? null : start),
      dimmed: picked !== undefined && !overlap(picked, { period, start }),
    };
  });
  // The same group lies at the same level of every bar.
  const level = (colour: string): number => series.findIndex((each) => each.colour === colour);
  pieces.sort((a, b) => level(a.colour) - level(b.colour));

  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !span) return;
    const options = stackedBars({ ...span, period }, pieces, measure);
    const observer = new ResizeObserver(() => {
      const svg = Plot.plot({
        ...options(element.clientWidth),
        width: element.clientWidth,
        height: element.clientHeight,
      });
      // The keyboard and screen readers have the list of periods, and not a stop for each bar.
      for (const link of svg.querySelectorAll('a')) link.tabIndex = -1;
      element.replaceChildren(svg);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [bars, address.value]);

  if (pieces.length === 0) return <p class="bar-chart empty">{noneRecorded(measure)}</p>;
  // A bar takes no focus, which would be lost when the chart is drawn again.
  return <div ref={box} class="bar-chart" aria-hidden="true" onMouseDown={(event) => event.preventDefault()} />;
}

/** The bars can be shorter or longer than the period that was picked. */
function overlap(a: PickedPeriod, b: PickedPeriod): boolean {
  const endOf = (period: BarPeriod, start: string): Date => Plot.utcInterval(INTERVALS[period]).offset(new Date(start));
  return new Date(a.start) < endOf(b.period, b.start) && new Date(b.start) < endOf(a.period, a.start);
}
