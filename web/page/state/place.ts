// Where the reader is in a view. It belongs to the entry of the history, and holds only for the selection it was in.
import { useMemo, useState } from 'preact/hooks';
import { presentVisit, useVisit } from './address.js';

/** Another object whenever the entry of the history or the selection is another. */
export interface Slot<Value> {
  /** Tells the selection. */
  readonly of: string;
  read(): Value | undefined;
  /** It draws nothing, and costs nothing. The value must survive JSON. */
  write(value: Value): void;
}

/** `name` is this part's alone in its view. `selection` must come from the address, and not from what was loaded. */
export function useSlot<Value>(name: string, selection: unknown): Slot<Value> {
  const { place } = useVisit();
  const text = JSON.stringify([selection]);
  return useMemo(() => {
    const of = fingerprint(text);
    if (place[name]?.of !== of) delete place[name];
    return {
      of,
      read: () => place[name]?.value as Value | undefined,
      write(value) {
        place[name] = { of, value };
      },
    };
  }, [place, name, text]);
}

/** Like `useState`, for what is unfolded or how many rows were asked for. */
export function usePlace<Value>(name: string, selection: unknown, initial: Value): [Value, (value: Value) => void] {
  const slot = useSlot<Value>(name, selection);
  const [, redraw] = useState({});
  const set = (value: Value): void => {
    // It may follow a choice that has not been drawn yet, and then belongs to the new entry.
    presentVisit().place[name] = { of: slot.of, value };
    redraw({});
  };
  return [slot.read() ?? initial, set];
}

/** A limit that "Show more" raises. */
export function useShown(name: string, selection: unknown, step: number): [limit: number, showMore: () => void] {
  const [limit, setLimit] = usePlace(`${name} shown`, selection, step);
  return [limit, () => setLimit(limit + step)];
}

/** A selection can hold a whole log, which is too much to store for every entry. */
function fingerprint(text: string): string {
  let hash = 0;
  for (let n = 0; n < text.length; n++) hash = (Math.imul(hash, 31) + text.charCodeAt(n)) | 0;
  return `${text.length}:${hash}`;
}
