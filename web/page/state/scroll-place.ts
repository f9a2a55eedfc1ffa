import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Slot, useSlot } from './place.js';

interface Position {
  readonly top: number;
  readonly left: number;
  /** The item at the top edge, and how far down in the content it began. */
  readonly anchor?: { readonly key: string; readonly at: number } | undefined;
}

/**
 * Gives the ref for an element that scrolls. Its position is part of the view's place. Items with `data-place="KEY"` are
 * anchors: the one at the top stays there when the content changes. `ready` says that the content is the selection's.
 */
export function useScrollPlace<Box extends HTMLElement = HTMLDivElement>(
  name: string,
  selection: unknown,
  ready: boolean,
): RefObject<Box | null> {
  const box = useRef<Box>(null);
  const slot = useSlot<Position>(`${name} scroll`, selection);
  const [keeper] = useState(() => new PlaceKeeper());
  useLayoutEffect(() => keeper.drawn(box.current, slot, ready));
  useLayoutEffect(() => () => keeper.watch(null), []);
  return box;
}

class PlaceKeeper {
  #box: HTMLElement | null = null;
  #slot: Slot<Position> | undefined;
  #ready = false;
  /** Until the box is at its place, its position is that of other content, and must not be saved. */
  #restored = false;
  readonly #sizes = new ResizeObserver(() => this.#keep());
  readonly #changes = new MutationObserver(() => this.#keep());

  drawn(box: HTMLElement | null, slot: Slot<Position>, ready: boolean): void {
    if (box !== this.#box) this.watch(box);
    // A choice that leaves this part as it is hands its place on.
    if (slot.of !== this.#slot?.of || slot.read() !== this.#slot.read()) this.#restored = false;
    this.#slot = slot;
    this.#ready = ready;
    this.#keep();
  }

  watch(box: HTMLElement | null): void {
    this.#box?.removeEventListener('scroll', this.#keep);
    this.#sizes.disconnect();
    this.#changes.disconnect();
    this.#box = box;
    this.#restored = false;
    if (!box) return;
    box.addEventListener('scroll', this.#keep);
    this.#sizes.observe(box);
    this.#changes.observe(box, { childList: true, subtree: true });
  }

  readonly #keep = (): void => {
    const [box, slot] = [this.#box, this.#slot];
    // A narrow window hides the list, and a hidden element forgets its position.
    if (!box?.checkVisibility()) this.#restored = false;
    else if (slot && (this.#restored || this.#ready)) {
      const { top = 0, left = 0, anchor } = slot.read() ?? {};
      const item = anchor && box.querySelector(`[data-place="${CSS.escape(anchor.key)}"]`);
      const moved = item ? offsetIn(box, item) - anchor.at : 0;
      if (!this.#restored) box.scrollTo(left, top + moved);
      else if (Math.abs(moved) >= 1) box.scrollTop = top + moved;
      this.#restored = true;
      slot.write({ top: box.scrollTop, left: box.scrollLeft, anchor: anchorOf(box) });
    }
  };
}

function offsetIn(box: HTMLElement, item: Element): number {
  return item.getBoundingClientRect().top - box.getBoundingClientRect().top + box.scrollTop;
}

/** At the very top there is none, so that what is put before the first item is seen. */
function anchorOf(box: HTMLElement): Position['anchor'] {
  if (box.scrollTop === 0) return undefined;
  const items = box.querySelectorAll<HTMLElement>('[data-place]');
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (offsetIn(box, items.item(middle)) <= box.scrollTop) low = middle;
    else high = middle - 1;
  }
  const item = items[low];
  return item && { key: item.dataset.place ?? '', at: offsetIn(box, item) };
}
