import type { ComponentChildren, JSX } from 'preact';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { Choice } from './buttons.js';

export interface SelectProps {
  readonly label: string;
  /** The name of choosing nothing. */
  readonly none: string;
  readonly choices: readonly Choice<string>[];
  /** More choices, under a heading. */
  readonly group?: { readonly label: string; readonly choices: readonly Choice<string>[] };
}

export function Select(props: SelectProps & { value: string; onChange(value: string): void }): JSX.Element {
  const { label, none, choices, group, value, onChange } = props;
  const all = [{ value: '', label: none }, ...choices];
  // An address can name any value, such as a folder.
  if (![...all, ...(group?.choices ?? [])].some((choice) => choice.value === value)) all.push({ value, label: value });
  return (
    <select
      class={value === '' ? '' : 'set'}
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {options(all)}
      {group?.choices[0] && <optgroup label={group.label}>{options(group.choices)}</optgroup>}
    </select>
  );
}

function options(choices: readonly Choice<string>[]): ComponentChildren {
  return choices.map(({ value, label }) => (
    <option key={value} value={value}>
      {safeLine(label).slice(0, 60)}
    </option>
  ));
}
