import { Search } from 'lucide-preact';
import type { ComponentChildren, JSX, Ref } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { changed, replaceAddress, useParameters } from '../state/address.js';
import { type Keys, onKeys } from '../state/keys.js';

const PAUSE_MS = 90;

interface SearchFieldProps {
  /** The parameter of the address that holds the text. */
  readonly name: string;
  readonly label: string;
  readonly keys: Keys;
  readonly inputRef: Ref<HTMLInputElement>;
  readonly children?: ComponentChildren;
}

/** Puts its text in the address at each pause in the typing. Escape empties it, and then leaves it. */
export function SearchField({ name, label, keys, inputRef, children }: SearchFieldProps): JSX.Element {
  const inAddress = useParameters()[name] ?? '';
  const [text, setText] = useState(inAddress);
  useLayoutEffect(() => setText(inAddress), [inAddress]);
  // A later effect could let the timer of older text fire, and that text would replace what was typed since.
  useLayoutEffect(() => {
    if (text === inAddress) return;
    const timer = setTimeout(() => replaceAddress(changed({ [name]: text })), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, inAddress]);
  const leave = (): void => (document.activeElement as HTMLElement).blur();
  return (
    <div class="search-field">
      <Search />
      <input
        ref={inputRef}
        type="search"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={onKeys({ Escape: text === '' ? leave : () => setText(''), ...keys })}
      />
      {children}
    </div>
  );
}

export function focusField(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
