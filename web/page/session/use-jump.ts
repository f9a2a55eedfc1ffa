import type { RefObject } from 'preact';
import { useRef } from 'preact/hooks';
import type { VirtualizerHandle } from 'virtua';

interface Jump {
  /** Scrolls to an offset in a row, and holds that place. */
  to(index: number, offset: number): void;
  /** Rows have changed their heights, which may have moved the place. */
  onResize(): void;
  onScroll(): void;
  release(): void;
}

/**
 * A row's place is an estimate until the rows near it are fetched and measured, so a jump is held until the reader
 * scrolls. Virtua's `scrollToIndex` holds by a timer instead: it lets go before a slow fetch, and pulls a quick reader back.
 */
export function useJump(box: RefObject<HTMLElement | null>, list: RefObject<VirtualizerHandle | null>): Jump {
  const held = useRef<{ index: number; offset: number; top: number } | null>(null);
  const to = (index: number, offset: number): void => {
    if (!box.current || !list.current) return;
    box.current.scrollTop = list.current.getItemOffset(index) + offset;
    held.current = { index, offset, top: box.current.scrollTop };
  };
  const release = (): void => {
    held.current = null;
  };
  return {
    to,
    release,
    onResize: () => held.current && to(held.current.index, held.current.offset),
    onScroll: () => box.current?.scrollTop !== held.current?.top && release(),
  };
}
