import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { costNotes } from '../../../display/cost.js';
import { isEmpty } from '../../../display/figures.js';
import type { Overview } from '../../../query/viewer/overview-results.js';
import { costOrPrompts } from '../../charts/measures.js';
import { colourOf, seriesOf } from '../../charts/series.js';
import { Tiles } from '../../charts/tiles.js';
import { Filters } from '../parts/filters.js';
import { useTitle } from '../parts/labels.js';
import { NothingFits, Show } from '../parts/notice.js';
import { useParameters } from '../state/address.js';
import { useApi } from '../state/load.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { BarChart } from './bar-chart.js';
import { ChartTools } from './chart-tools.js';
import { chosen, MEASURES, measureOf } from './choices.js';
import { Ranking } from './ranking.js';
import { SelectionBar, usePickedTime, useSelection } from './selection.js';
import { TopSessions } from './top-sessions.js';
import { WasteCard } from './waste.js';

export function OverviewView(): JSX.Element {
  useTitle('Overview');
  const { by, period } = useParameters();
  const loaded = useApi<Overview>('/overview', { ...useSelection(), by, period });
  // Every selection has the same cards, so the one that was clicked stays in view.
  const sheet = useScrollPlace('overview', null, !loaded.loading);
  // The keys that scroll work at once.
  useLayoutEffect(() => sheet.current?.focus({ preventScroll: true }), []);
  return (
    <div ref={sheet} class="sheet overview" tabIndex={-1} aria-busy={loaded.loading}>
      <header>
        <h1>Overview</h1>
        <Filters picked={usePickedTime()} />
      </header>
      <SelectionBar />
      <Show loaded={loaded}>{(overview) => <Figures overview={overview} />}</Show>
    </div>
  );
}

function Figures({ overview }: { overview: Overview }): JSX.Element {
  const { total, by, branches } = overview;
  const { count, branch } = useParameters();
  const measure = measureOf(chosen(MEASURES, count), total);
  const series = seriesOf(by, overview.palette);
  const notes = costNotes([total], overview).join(' ');
  const hasWork = !isEmpty(total);
  return (
    <>
      {hasWork && <Tiles totals={total} activeDays={overview.active_days} />}
      {notes !== '' && <p class="facts cost-notes">{notes}</p>}
      {(hasWork || overview.span) && (
        <section key="chart" class="card" aria-label="Over time" data-place="chart">
          <ChartTools overview={overview} />
          <BarChart overview={overview} measure={measure} series={series} />
        </section>
      )}
      {hasWork ? (
        <div class="halves" data-place="rankings">
          <div class="stack">
            <Ranking measure={measure} by={by} groups={overview.groups} colourOf={(key) => colourOf(series, key)} />
            {(branch || branches.some(({ key }) => key !== null)) && (
              <Ranking measure={costOrPrompts(total)} by="branch" groups={branches} colourOf={() => 'var(--rest)'} />
            )}
          </div>
          <TopSessions measure={measure} sessions={overview.sessions} />
        </div>
      ) : (
        <NothingFits title="No work to show" view="/overview" />
      )}
      {total.calls > 0 && <WasteCard stats={overview} />}
    </>
  );
}
