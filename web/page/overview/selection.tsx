// One selection holds for the whole page. A project, a source or a branch that is picked is the filter of that name.
import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { type BarPeriod, type PickedPeriod, pickedPeriod } from '../../../query/viewer/overview-results.js';
import { periodName } from '../../charts/measures.js';
import { useFilters } from '../parts/filters.js';
import type { PickedTime } from '../parts/time-filter.js';
import { changed, type Parameters, useParameters } from '../state/address.js';
import { nameOf, PICKABLE } from './choices.js';

const NO_PERIOD = { month: null, week: null, day: null };
const NOTHING = { ...NO_PERIOD, ...Object.fromEntries(PICKABLE.map((name) => [name, null])) };

export function useSelection(): Parameters {
  const { model, month, week, day } = useParameters();
  return { ...useFilters(), model, month, week, day };
}

/** The address with this period in place of the one that is picked. The bars keep their length. */
export function withPeriod(period: BarPeriod, start: string | null): string {
  return changed({ ...NO_PERIOD, [period]: start, period });
}

/** The picked bar, as the Time control shows it. */
export function usePickedTime(): PickedTime | undefined {
  const picked = pickedPeriod(useParameters());
  return picked ? { name: pickedName(picked), off: NO_PERIOD } : undefined;
}

export function pickedName({ period, start }: PickedPeriod): string {
  const day = new Date(start);
  return Number.isNaN(+day) ? start : periodName(day, period);
}

/** Shows what is picked, wherever the page is scrolled to, and takes it off. */
export function SelectionBar(): JSX.Element {
  const parameters = useParameters();
  const picked = pickedPeriod(parameters);
  const chips = [
    ...(picked ? [{ of: picked.period, name: pickedName(picked), href: changed(NO_PERIOD) }] : []),
    ...PICKABLE.flatMap((of) => {
      const key = parameters[of];
      return key ? { of, name: nameOf(key, of), href: changed({ [of]: null }) } : [];
    }),
  ];
  return (
    <section class="selection" aria-label="Selection" tabIndex={-1}>
      {chips.length === 0 && <p>Pick a bar or a row to narrow the whole page.</p>}
      {chips.map(({ of, name, href }) => (
        <a key={of} class="chip" href={href} title={`Show every ${of} again`}>
          <bdi class="clip">{name}</bdi> <X />
        </a>
      ))}
      {chips.length > 1 && <a href={changed(NOTHING)}>Clear the selection</a>}
    </section>
  );
}
