import type { JSX } from 'preact';
import { changed, navigate, replaceAddress, useParameters } from '../state/address.js';
import { focusWhenShown } from '../state/focus.js';
import { onKeys } from '../state/keys.js';
import { keptOf, opening } from './error-link.js';

export function lookUp(log: string): void {
  navigate(opening({ error: keptOf(log) }));
}

export function focusErrorField(): void {
  focusWhenShown(() => document.querySelector<HTMLElement>('.error-form textarea'));
}

/** The error that is looked up, or the draft of the next. `editing` tells a draft that is empty from none. */
export function ErrorForm(): JSX.Element {
  const { error = '', draft = '', editing } = useParameters();
  const text = editing ? draft : error;
  const submit = (): void => {
    if (text.trim() !== '') lookUp(text);
  };
  return (
    <header class="item-head error-form">
      <textarea
        aria-label="An error, or a whole log"
        placeholder="Paste an error, or a whole log"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => replaceAddress(changed({ editing: 1, draft: keptOf(currentTarget.value) }))}
        onKeyDown={onKeys({ 'Mod+Enter': submit })}
      />
      <button type="button" class="button primary" disabled={text.trim() === ''} onClick={submit}>
        Find the fix
      </button>
    </header>
  );
}
