import { X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { localDay } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Choices } from '../../../query/viewer/choices.js';
import { changed, navigate, type Parameters, useParameters } from '../state/address.js';
import { useApi } from '../state/load.js';
import { sourceLabel } from '../state/server.js';
import { type Choice, IconButton } from './buttons.js';

const AGES: readonly Choice<string>[] = [
  { value: '24h', label: 'Last 24 hours' },
  { value: '7d', label: 'Last 7 days' },
  { value: '30d', label: 'Last 30 days' },
  { value: '1y', label: 'Last year' },
];
const DATES = 'dates';

/** The filters that every view has. They have the names of the commands' flags, in the address and in the API. */
export function useFilters(): Parameters {
  const { project, branch, source, since, until } = useParameters();
  return { project, branch, source, since, until };
}

export function Filters({ children }: { children?: ComponentChildren }): JSX.Element {
  const { projects = [], sources = [] } = useApi<Choices>('/choices').data ?? {};
  return (
    <div class="filters">
      <ParameterSelect
        name="project"
        label="Project"
        none="All projects"
        choices={projects.map(({ name }) => ({ value: name, label: name }))}
      />
      <ParameterSelect
        name="source"
        label="Source"
        none="All sources"
        choices={sources.map(({ name }) => ({ value: name, label: sourceLabel(name) }))}
      />
      {children}
      <TimeFilter />
    </div>
  );
}

function TimeFilter(): JSX.Element {
  const { since = '', until = '' } = useParameters();
  const [picking, setPicking] = useState(false);
  if (!picking && until === '' && (since === '' || AGES.some(({ value }) => value === since))) {
    const choices = [...AGES, { value: DATES, label: 'Pick dates…' }];
    const choose = (value: string): void => (value === DATES ? setPicking(true) : navigate(changed({ since: value })));
    return <Select label="Time" none="Any time" choices={choices} value={since} onChange={choose} />;
  }
  const day = (name: string, label: string, value: string): JSX.Element => (
    <input
      type="date"
      aria-label={label}
      max={localDay(new Date().toJSON())}
      // A day that is half typed must stay in the field.
      defaultValue={value}
      onChange={({ currentTarget }) =>
        /^([12]|$)/.test(currentTarget.value) && navigate(changed({ [name]: currentTarget.value }))
      }
    />
  );
  const clear = (): void => {
    setPicking(false);
    navigate(changed({ since: null, until: null }));
  };
  return (
    <div class="dates">
      {day('since', 'From', since)} – {day('until', 'Until', until)}
      <IconButton icon={X} label="Any time" onClick={clear} />
    </div>
  );
}

interface SelectProps {
  readonly label: string;
  /** The name of choosing nothing. */
  readonly none: string;
  readonly choices: readonly Choice<string>[];
}

export function ParameterSelect({ name, ...props }: SelectProps & { name: string }): JSX.Element {
  return (
    <Select {...props} value={useParameters()[name] ?? ''} onChange={(value) => navigate(changed({ [name]: value }))} />
  );
}

export function Select(props: SelectProps & { value: string; onChange(value: string): void }): JSX.Element {
  const { label, none, choices, value, onChange } = props;
  const all = [{ value: '', label: none }, ...choices];
  // An address can name any value, such as a folder.
  if (!all.some((choice) => choice.value === value)) all.push({ value, label: value });
  return (
    <select
      class={value === '' ? '' : 'set'}
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {all.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {safeLine(choice.label).slice(0, 60)}
        </option>
      ))}
    </select>
  );
}
