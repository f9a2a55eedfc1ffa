import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * By the key's name, after `Mod+` for Ctrl or ⌘, and after `Shift+` unless the key is a character. A letter is small,
 * whatever Shift and Caps Lock do to it, but for `Mod+` with Shift.
 */
export type Keys = Readonly<Record<string, (() => void) | undefined>>;

export const MOD = /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

const BRACKETS: Readonly<Record<string, string>> = { BracketLeft: '[', BracketRight: ']' };

/** A layout of another script has no J, so there the key in its place counts. */
function latinKey({ key, code }: KeyboardEvent): string {
  if (!/^(?!\p{Script=Latin})\p{L}$/u.test(key)) return key;
  return BRACKETS[code] ?? /^Key(.)$/.exec(code)?.[1] ?? key;
}

function keyName(event: KeyboardEvent): string {
  const { ctrlKey, metaKey, shiftKey, altKey } = event;
  const key = latinKey(event);
  // Many layouts type brackets with Alt, or with AltGr, which reads as Ctrl and Alt.
  if (altKey) return /^[^\w\s]$/.test(event.key) ? key : `Alt+${key}`;
  const mod = ctrlKey || metaKey ? 'Mod+' : '';
  if (key.length > 1) return `${mod}${shiftKey ? 'Shift+' : ''}${key}`;
  return mod + (mod && shiftKey ? key.toUpperCase() : key.toLowerCase());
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

/** Whether the element that has the focus needs the key for itself. */
function isTaken(name: string, target: Element): boolean {
  if (/^(Mod\+|(Shift\+)?F\d)/.test(name)) return false;
  if (target.closest('input:not([type=checkbox], [type=radio]), textarea, [contenteditable]')) return true;
  if (name === 'ArrowUp' || name === 'ArrowDown') {
    // Everywhere else they scroll, or choose.
    return !target.matches('body, main, .rail *, .filters button');
  }
  if (name === 'ArrowLeft') return target.scrollLeft > 0 || target.matches('[type=radio]');
  const hasMoreAtRight = target.scrollLeft + target.clientWidth < target.scrollWidth - 1;
  return name === 'ArrowRight' && (target.matches('[type=radio]') || (hasMoreAtRight && !target.closest('.list-pane')));
}

/** Keys of the whole page, while the component is shown and no dialog is over it. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      // Autofill sends events with no key.
      if (!event.key || !latest.current[keyName(event)] || document.querySelector('dialog[open]')) return;
      if (!(event.target instanceof Element && isTaken(keyName(event), event.target))) onKeys(latest.current)(event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
