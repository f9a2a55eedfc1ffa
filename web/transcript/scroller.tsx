import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { counted } from '../../display/format.js';

/** Lets the page remember which of an entry's long parts the reader has asked for in full. */
export interface WholeParts {
  has(part: string): boolean;
  set(part: string, whole: boolean): void;
}

export const WholePartsContext = createContext<WholeParts | null>(null);

/** More than this overflows the box at any width. Less is shown whole, so nothing is ever cut without a mark. */
const MOST = { text: { lines: 26, characters: 2400 }, diff: { lines: 42, characters: 6000 } };

interface ScrollerProps {
  /** Names it among the parts of its entry. */
  readonly part: 'text' | 'output' | 'diff';
  /** What the children show. */
  readonly text: string;
  readonly children: ComponentChildren;
}

/** Keeps long content to a part of the screen, with a way to all of it that needs no script. */
export function Scroller({ part, text, children }: ScrollerProps): JSX.Element {
  const parts = useContext(WholePartsContext);
  const lines = useMemo(() => text.trimEnd().split('\n').length, [text]);
  const most = MOST[part === 'diff' ? part : 'text'];
  if (lines <= most.lines && text.length <= most.characters) return <div class="whole">{children}</div>;
  const onToggle = ({ currentTarget: rest }: { currentTarget: HTMLDetailsElement }): void => {
    if (parts && parts.has(part) !== rest.open) parts.set(part, rest.open);
  };
  // Folding from its far end would leave the reader among later entries.
  const keepInView = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    if (currentTarget.closest('details')?.open) setTimeout(() => currentTarget.scrollIntoView({ block: 'nearest' }));
  };
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
      <div class="scroller" tabIndex={0}>
        {children}
      </div>
      <details class="rest" open={parts?.has(part)} onToggle={onToggle}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button. */}
        <summary onClick={keepInView}>
          <span>Show all {lines > most.lines ? counted(lines, 'line') : counted(text.length, 'character')}</span>
          <span>Show less</span>
        </summary>
      </details>
    </>
  );
}
