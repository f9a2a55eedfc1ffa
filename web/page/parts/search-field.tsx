import { Search } from 'lucide-preact';
import type { ComponentChildren, JSX, Ref } from 'preact';
import { changed, replaceAddress, useParameters } from '../state/address.js';
import { focusPaneOf } from '../state/focus.js';
import { type Keys, onKeys } from '../state/keys.js';

interface SearchFieldProps {
  /** The parameter of the address that holds the text. */
  readonly name: string;
  readonly label: string;
  readonly keys: Keys;
  readonly inputRef: Ref<HTMLInputElement>;
  /** Text came all at once. */
  onPaste?(): void;
  readonly children?: ComponentChildren;
}

/** Its text is the address's. Escape empties it, and then leaves it. */
export function SearchField({ name, label, keys, inputRef, onPaste, children }: SearchFieldProps): JSX.Element {
  const text = useParameters()[name] ?? '';
  const setText = (value: string): void => replaceAddress(changed({ [name]: value }));
  const leave = (): void => focusPaneOf(document.activeElement as HTMLElement);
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
        onInput={({ currentTarget, data, inputType, isComposing }) => {
          setText(currentTarget.value);
          if (/^insertFrom/.test(inputType) || (!isComposing && (data?.length ?? 0) > 2)) onPaste?.();
        }}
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
