import type { JSX } from 'preact';
import { BAR_PERIODS, type Overview, pickedPeriod, SPLITS } from '../../../query/viewer/overview-results.js';
import { Segments } from '../parts/buttons.js';
import { Select } from '../parts/select.js';
import { changed, navigate, useParameters } from '../state/address.js';
import { chosen, labelled, MEASURES } from './choices.js';
import { pickedName, withPeriod } from './selection.js';

/** Stands for a picked period that is of another length than the bars, or has no work. */
const NO_BAR = 'picked';

/** The buttons follow the address at once, and the figures when they have come. */
export function ChartTools({ overview }: { overview: Overview }): JSX.Element {
  const asked = useParameters();
  const choose = (name: string) => (value: string) => navigate(changed({ [name]: value }));
  const period = BAR_PERIODS.find((name) => name === asked.period) ?? overview.period;
  return (
    <div class="chart-tools">
      <Segments
        label="Count"
        choices={labelled(MEASURES)}
        value={chosen(MEASURES, asked.count)}
        onChange={choose('count')}
      />
      <div>
        <span>by</span>
        <Segments
          label="Split by"
          choices={labelled(SPLITS)}
          value={chosen(SPLITS, asked.by)}
          onChange={choose('by')}
        />
      </div>
      <div>
        <Segments label="Period" choices={labelled(BAR_PERIODS)} value={period} onChange={choose('period')} />
        <BarSelect {...overview} />
      </div>
    </div>
  );
}

/** Does what a click on a bar does. */
function BarSelect({ period, bars }: Overview): JSX.Element {
  const picked = pickedPeriod(useParameters());
  const starts = new Set(bars.flatMap(({ key }) => key ?? []).reverse());
  const choices = [...starts].map((start) => ({ value: start, label: pickedName({ period, start }) }));
  const hasBar = picked?.period === period && starts.has(picked.start);
  if (picked && !hasBar) choices.unshift({ value: NO_BAR, label: pickedName(picked) });
  return (
    <Select
      label="Bar"
      none={`Every ${period}`}
      choices={choices}
      value={hasBar ? picked.start : picked ? NO_BAR : ''}
      onChange={(start) => navigate(withPeriod(period, start))}
    />
  );
}
