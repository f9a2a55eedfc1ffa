import * as Plot from '@observablehq/plot';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Group } from '../../../query/stats/results.js';
import { colourOf, type Series } from '../../charts/series.js';
import { stackedBars } from '../../charts/stacked-bars.js';
import { address, changed, useParameters } from '../state/address.js';
import { type Breakdown, keyOf, nameOf } from './choices.js';

interface BarChartProps extends Breakdown {
  readonly days: readonly string[];
  /** By period, and then by group. */
  readonly rows: readonly Group[];
  readonly series: readonly Series[];
}

/** Each piece of a bar is a link that lists its sessions. */
export function BarChart({ measure, by, period, days, rows, series }: BarChartProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const { start, group } = useParameters();
  const pieces = rows.flatMap((row) => {
    const [key, value] = [keyOf(row, by), measure.of(row)];
    if (row.key === null || !value) return [];
    return {
      label: nameOf(key, by),
      colour: colourOf(series, row[by] ?? null),
      day: new Date(row.key),
      value,
      estimated: row.estimated_calls > 0,
      href: changed({ start: row.key, group: key, period }),
      dimmed: (start ?? row.key) !== row.key || (group ?? key) !== key,
    };
  });
  // The same group lies at the same level of every bar.
  const level = (colour: string): number => series.findIndex((each) => each.colour === colour);
  pieces.sort((a, b) => level(a.colour) - level(b.colour));

  useLayoutEffect(() => {
    const element = box.current;
    if (!element || pieces.length === 0) return;
    const options = stackedBars({ first: days[0] ?? '', last: days.at(-1) ?? '', period }, pieces, measure);
    const observer = new ResizeObserver(() => {
      const svg = Plot.plot({
        ...options(element.clientWidth),
        width: element.clientWidth,
        height: element.clientHeight,
      });
      // The keyboard and screen readers have the tables below, and not a stop for each bar.
      for (const link of svg.querySelectorAll('a')) link.tabIndex = -1;
      element.replaceChildren(svg);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [rows, address.value]);

  if (pieces.length === 0) return <p class="bar-chart empty">These sessions record no {measure.name.toLowerCase()}.</p>;
  return <div ref={box} class="bar-chart" aria-hidden="true" />;
}
