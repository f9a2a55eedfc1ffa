import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Slot, useSlot } from './place.js';

/** One of them may go, or move to the top of its list, and the reader stays with the others. */
const ANCHORS = 3;

interface Position {
  readonly top: number;
  readonly left: number;
  /** The items from the top edge on, and how far down in the content each began. */
  readonly anchors: readonly { readonly key: string; readonly at: number }[];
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
      const { top = 0, left = 0, anchors = [] } = slot.read() ?? {};
      const moved = shiftOf(box, anchors);
      if (!this.#restored) box.scrollTo(left, top + moved);
      else if (Math.abs(moved) >= 1) box.scrollTop = top + moved;
      this.#restored = true;
      slot.write({ top: box.scrollTop, left: box.scrollLeft, anchors: anchorsOf(box) });
    }
  };
}

function offsetIn(box: HTMLElement, item: Element): number {
  return item.getBoundingClientRect().top - box.getBoundingClientRect().top + box.scrollTop;
}

/** How far the first anchor has moved, or the second, if the first is not next to it any more. */
function shiftOf(box: HTMLElement, anchors: Position['anchors']): number {
  if (anchors.length === 0) return 0;
  const items = [...box.querySelectorAll<HTMLElement>('[data-place]')];
  const found = anchors.flatMap(({ key, at }) => {
    const index = items.findIndex(({ dataset }) => dataset.place === key);
    return items[index] ? { index, shift: offsetIn(box, items[index]) - at } : [];
  });
  return (found.find(({ index }, n) => found[n + 1]?.index === index + 1) ?? found.at(-1))?.shift ?? 0;
}

/** At the very top there are none, so that what is put before the first item is seen. */
function anchorsOf(box: HTMLElement): Position['anchors'] {
  if (box.scrollTop === 0) return [];
  const items = box.querySelectorAll<HTMLElement>('[data-place]');
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (offsetIn(box, items.item(middle)) <= box.scrollTop) low = middle;
    else high = middle - 1;
  }
  return [...items]
    .slice(low, low + ANCHORS)
    .map((item) => ({ key: item.dataset.place ?? '', at: offsetIn(box, item) }));
}
