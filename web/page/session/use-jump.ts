import type { RefObject } from 'preact';
import { useRef } from 'preact/hooks';
import type { VirtualizerHandle } from 'virtua';
import type { Anchor } from './use-reading.js';

type Spot = Anchor | 'end';

interface Jump {
  /** Scrolls there, and holds that place. */
  to(spot: Spot): void;
  /** Rows have changed their heights, which may have moved the place. */
  onResize(): void;
  /** Returns the place that is still held, if the scroll was not the reader's. */
  onScroll(): Spot | undefined;
  release(): void;
}

/**
 * A row's place is an estimate until the rows near it are fetched and measured, so a jump is held until the reader
 * scrolls. Virtua's `scrollToIndex` holds by a timer instead: it lets go before a slow fetch, and pulls a quick reader back.
 */
export function useJump(
  box: RefObject<HTMLElement | null>,
  list: RefObject<VirtualizerHandle | null>,
  indexOf: (id: string) => number,
): Jump {
  const held = useRef<{ spot: Spot; top: number } | null>(null);
  const latest = useRef(indexOf);
  latest.current = indexOf;
  const to = (spot: Spot): void => {
    if (!box.current || !list.current) return;
    box.current.scrollTop =
      spot === 'end' ? box.current.scrollHeight : list.current.getItemOffset(latest.current(spot.id)) + spot.offset;
    held.current = { spot, top: box.current.scrollTop };
  };
  const release = (): void => {
    held.current = null;
  };
  return {
    to,
    release,
    onResize: () => held.current && to(held.current.spot),
    onScroll() {
      if (box.current?.scrollTop !== held.current?.top) release();
      return held.current?.spot;
    },
  };
}
