import type { JSX } from 'preact';
import { costNotes } from '../../../display/cost.js';
import { isEmpty } from '../../../display/figures.js';
import type { StatsResult } from '../../../query/stats/results.js';
import { seriesOf } from '../../charts/series.js';
import { Tiles } from '../../charts/tiles.js';
import { Segments } from '../parts/buttons.js';
import { Filters, useFilters } from '../parts/filters.js';
import { useTitle } from '../parts/labels.js';
import { NothingFits, Show } from '../parts/notice.js';
import { changed, navigate, type Parameters, useParameters } from '../state/address.js';
import { api } from '../state/api.js';
import { useLoad } from '../state/load.js';
import { BarChart } from './bar-chart.js';
import { BarSessions } from './bar-sessions.js';
import { type BarPeriod, chosen, MEASURES, measureOf, PERIODS, SPLITS, type Split } from './choices.js';
import { Ranking } from './ranking.js';

/** Every figure is one that `stats` gives. */
interface Figures {
  readonly by: Split;
  readonly period: BarPeriod;
  /** Those with any work, in order. */
  readonly days: readonly string[];
  readonly shares: StatsResult;
  readonly bars: StatsResult;
}

export function OverviewView(): JSX.Element {
  useTitle('Overview');
  const filters = useFilters();
  const { by, period } = useParameters();
  const loaded = useLoad((signal) => loadFigures(filters, chosen(SPLITS, by), period, signal), [filters, by, period]);
  return (
    <div class="sheet overview" aria-busy={loaded.loading}>
      <header>
        <h1>Overview</h1>
        <Filters />
      </header>
      <Show loaded={loaded}>
        {(figures) =>
          isEmpty(figures.shares.total) ? (
            <NothingFits title="No work to show" view="/overview" />
          ) : (
            <Overview {...figures} />
          )
        }
      </Show>
    </div>
  );
}

async function loadFigures(
  filters: Parameters,
  by: Split,
  given: string | undefined,
  signal: AbortSignal,
): Promise<Figures> {
  const stats = (...groupings: string[]): Promise<StatsResult> =>
    api('/stats', { parameters: { ...filters, by: groupings.join() }, signal });
  const [daily, shares] = await Promise.all([stats('day'), stats(by)]);
  const days = daily.groups.flatMap(({ key }) => key ?? []);
  const period = chosen(PERIODS, given ?? fittingPeriod(days));
  return { by, period, days, shares, bars: await stats(period, by) };
}

/** The shortest that keeps the chart to about sixty bars. */
function fittingPeriod(days: readonly string[]): BarPeriod {
  const length = (Date.parse(days.at(-1) ?? '') - Date.parse(days[0] ?? '')) / 86_400_000;
  return length < 62 ? 'day' : length < 62 * 7 ? 'week' : 'month';
}

function Overview({ by, period, days, shares, bars }: Figures): JSX.Element {
  // The buttons follow the address at once, and the figures when they have come.
  const asked = useParameters();
  const count = chosen(MEASURES, asked.count);
  const notes = costNotes([shares.total], shares).join(' ');
  const breakdown = { by, period, measure: measureOf(count, shares.total) };
  const series = seriesOf(by, shares.groups);
  return (
    <>
      <Tiles totals={shares.total} activeDays={days.length} />
      {notes !== '' && <p class="facts cost-notes">{notes}</p>}
      <section class="card" aria-label="Over time">
        <div class="chart-tools">
          <Segments
            label="Count"
            choices={MEASURES}
            value={count}
            onChange={(value) => navigate(changed({ count: value }))}
          />
          <span>by</span>
          <Segments
            label="Split by"
            choices={SPLITS}
            value={chosen(SPLITS, asked.by)}
            onChange={(value) => navigate(changed({ by: value, group: null }))}
          />
          <Segments
            label="Period"
            choices={PERIODS}
            value={chosen(PERIODS, asked.period ?? period)}
            onChange={(value) => navigate(changed({ period: value, start: null }))}
          />
        </div>
        <BarChart {...breakdown} days={days} rows={bars.groups} series={series} />
      </section>
      <div class="halves">
        <Ranking {...breakdown} groups={shares.groups} series={series} />
        <BarSessions {...breakdown} starts={[...new Set(bars.groups.flatMap(({ key }) => key ?? []))]} />
      </div>
    </>
  );
}
