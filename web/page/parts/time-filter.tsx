import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted, localDay, localTime } from '../../../display/format.js';
import { AGE } from '../../../pipeline/time-range.js';
import type { Choices } from '../../../query/viewer/choices.js';
import { changed, navigate, presentVisit, replaceAddress, useVisit } from '../state/address.js';
import { type Dates, dayOf, type End, momentOf, withDay } from '../state/dates.js';
import { usePlace } from '../state/place.js';
import type { Visit } from '../state/visits.js';
import { IconButton } from './buttons.js';
import { Select } from './select.js';

const AGES = ['24h', '7d', '30d', '1y'];
const UNITS: Readonly<Record<string, string>> = {
  min: 'minute',
  h: 'hour',
  d: 'day',
  w: 'week',
  m: 'month',
  y: 'year',
};
const MONTH = /^\d{4}-(0[1-9]|1[0-2])$/;
const MONTH_NAME = new Intl.DateTimeFormat('en-US', { month: 'long', year: 'numeric', timeZone: 'UTC' });
const DATES = 'dates';
const PICKED = 'picked';

export interface PickedTime {
  readonly name: string;
  /** The changes to the address that take it off. */
  readonly off: Readonly<Record<string, null>>;
}

interface TimeFilterProps {
  readonly dates: Dates;
  readonly months: Choices['months'];
  readonly picked?: PickedTime | undefined;
}

/** A menu of ages and months. Any range but an age is also shown in two fields. */
export function TimeFilter({ dates, months, picked }: TimeFilterProps): JSX.Element {
  const { since, until } = dates;
  // Only empty fields need this to stay, so that clearing the filters puts them away.
  const [picking, setPicking] = usePlace('date fields', null, false);
  const age = until === '' && AGE.test(since) ? since : '';
  const month = since === until && MONTH.test(since) ? since : '';
  const hasFields = age === '' && (picking || since !== '' || until !== '');
  const choose = (value: string): void => {
    if (value === PICKED) return;
    const days = { since: dayOf(dates, 'since'), until: dayOf(dates, 'until') };
    const next = value === DATES ? days : { since: value, until: MONTH.test(value) ? value : '' };
    if (picked || next.since !== since || next.until !== until) navigate(changed({ ...picked?.off, ...next }));
    setPicking(value === DATES && isEmpty(next));
  };
  const localMonths = months.flatMap(({ first, last }) => [first, last].map((at) => localDay(at).slice(0, 7)));
  const allMonths = [...new Set([...localMonths, month])].filter((each) => MONTH.test(each));
  return (
    <>
      <Select
        label="Time"
        none="Any time"
        choices={[
          ...(picked ? [{ value: PICKED, label: age ? `${picked.name} · ${ageName(age)}` : picked.name }] : []),
          ...[...new Set([...AGES, age])].filter(Boolean).map((value) => ({ value, label: ageName(value) })),
          { value: DATES, label: hasFields && month === '' ? 'These dates' : 'Pick dates…' },
        ]}
        group={{
          label: 'A month',
          choices: allMonths
            .sort()
            .reverse()
            .map((value) => ({ value, label: MONTH_NAME.format(new Date(value)) })),
        }}
        value={picked ? PICKED : age || month || (hasFields ? DATES : '')}
        onChange={choose}
      />
      {hasFields && (
        <div class="dates">
          <DayField label="From" end="since" dates={dates} onPick={(next) => setPicking(isEmpty(next))} /> –
          <DayField label="Until" end="until" dates={dates} onPick={(next) => setPicking(isEmpty(next))} />
          <IconButton icon={X} label="Clear the dates" onClick={() => choose('')} />
        </div>
      )}
    </>
  );
}

function isEmpty({ since, until }: Dates): boolean {
  return since === '' && until === '';
}

function ageName(age: string): string {
  const [, amount, unit = ''] = AGE.exec(age) ?? [];
  return `Last ${counted(Number(amount), UNITS[unit] ?? unit).replace(/^1 /, '')}`;
}

interface DayFieldProps {
  readonly label: string;
  readonly end: End;
  readonly dates: Dates;
  onPick(dates: Dates): void;
}

/** Typing a day, or paging through its calendar, reports many days on the way. Together they are one choice. */
function DayField({ label, end, dates, onPick }: DayFieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const edit = useRef<{ before: Dates; visit: Visit }>(undefined);
  const day = dayOf(dates, end);
  // To set the same day again would start the part that is being typed afresh.
  const show = (): void => {
    if (input.current && input.current.value !== day) input.current.value = day;
  };
  useLayoutEffect(show, [day, useVisit()]);
  const apply = ({ value, validity }: HTMLInputElement): void => {
    if (validity.badInput || !/^([12]\d{3}-|$)/.test(value)) return;
    const begun = edit.current?.visit === presentVisit() ? edit.current : undefined;
    const before = begun?.before ?? dates;
    const next = withDay(before, end, value);
    (begun ? replaceAddress : navigate)(changed(next));
    edit.current = { before, visit: presentVisit() };
    onPick(next);
  };
  const finish = (): void => {
    edit.current = undefined;
  };
  const clock = localTime(momentOf(dates, end)?.toJSON() ?? '').slice(11);
  return (
    <>
      <input
        ref={input}
        type="date"
        aria-label={label}
        max="2999-12-31"
        onChange={({ currentTarget }) => apply(currentTarget)}
        onPointerDown={finish}
        onBlur={() => {
          finish();
          if (input.current) input.current.value = day;
        }}
      />
      {clock !== (end === 'since' ? '00:00:00' : '23:59:59') && clock && <small>{clock.slice(0, 5)}</small>}
    </>
  );
}
