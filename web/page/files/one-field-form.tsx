import type { JSX } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import { useVisit } from '../state/address.js';

interface OneFieldFormProps {
  readonly label: string;
  readonly placeholder: string;
  /** The button's name. */
  readonly action: string;
  /** What is applied. The field holds anything else only while it is being typed. */
  readonly value?: string;
  readonly suggestions?: readonly string[];
  /** Without it, an empty field is sent too. */
  readonly format?: { readonly pattern: string; readonly title: string };
  onSubmit(value: string): void;
}

export function OneFieldForm(props: OneFieldFormProps): JSX.Element {
  const { label, placeholder, action, value = '', suggestions = [], format, onSubmit } = props;
  const [typed, setTyped] = useState<string>();
  useLayoutEffect(() => setTyped(undefined), [useVisit()]);
  const list = useId();
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit((typed ?? value).trim());
  };
  return (
    <form class="one-field" onSubmit={submit}>
      <label>
        {label}
        <input
          type="text"
          list={list}
          placeholder={placeholder}
          autocomplete="off"
          spellcheck={false}
          required={format !== undefined}
          {...format}
          value={typed ?? value}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
      <button type="submit" class="button">
        {action}
      </button>
    </form>
  );
}
