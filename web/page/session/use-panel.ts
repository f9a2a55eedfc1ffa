import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { changed, navigate, useParameters } from '../state/address.js';

const TABS = ['prompts', 'files', 'commits'] as const;

export type Tab = (typeof TABS)[number];

/** From this width of the session, the panel starts open. */
const WIDE = 900;
/** Under this, there is no room beside the transcript, and the panel takes its place. */
const NARROW = 600;

export interface Panel {
  /** Null while it is closed. */
  readonly tab: Tab | null;
  readonly covers: boolean;
  /** Without a tab, it opens at the usual one. */
  open(tab?: Tab): void;
  close(): void;
}

/** The side panel, as the parameter `panel` and the width of `body` have it. */
export function usePanel(body: RefObject<HTMLElement | null>): Panel {
  const { panel, file } = useParameters();
  const [room, setRoom] = useState<'narrow' | 'middling' | 'wide'>('middling');
  useLayoutEffect(() => {
    const element = body.current;
    if (!element) return;
    const measure = (): void =>
      setRoom(element.clientWidth >= WIDE ? 'wide' : element.clientWidth >= NARROW ? 'middling' : 'narrow');
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  const usual = file ? 'files' : 'prompts';
  const tab = TABS.find((each) => each === panel) ?? (room === 'wide' && panel !== 'none' ? usual : null);
  return {
    tab,
    covers: tab !== null && room === 'narrow',
    open: (next = usual) => navigate(changed({ panel: next })),
    close: () => navigate(changed({ panel: room === 'wide' ? 'none' : null })),
  };
}
