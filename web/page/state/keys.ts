import { useLayoutEffect, useRef } from 'preact/hooks';

/** By the key's name, after `Mod+` for Ctrl or ⌘, and after `Shift+` unless the key is a character. */
export type Keys = Readonly<Record<string, () => void>>;

export const MOD = /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

function keyName({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // Many layouts type brackets with Alt, or with AltGr, which reads as Ctrl and Alt.
  if (altKey) return /^[^\w\s]$/.test(key) ? key : `Alt+${key}`;
  return `${ctrlKey || metaKey ? 'Mod+' : ''}${shiftKey && key.length > 1 ? 'Shift+' : ''}${key}`;
}

/** A handler for the keys of one element. */
export function onKeys(keys: Keys): (event: KeyboardEvent) => void {
  return (event) => {
    const action = keys[keyName(event)];
    if (!action || event.defaultPrevented || event.isComposing) return;
    event.preventDefault();
    action();
  };
}

/** Keys of the whole page, while the component is shown. In a field, only those with `Mod` and the F keys count. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const inField =
        event.target instanceof Element && event.target.closest('input, textarea, select, [contenteditable]');
      if (!inField || /^(Mod\+|(Shift\+)?F\d)/.test(keyName(event))) onKeys(latest.current)(event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
