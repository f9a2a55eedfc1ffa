import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useParameters } from '../state/address.js';
import { focusItem, focusWhenShown } from '../state/focus.js';
import { onKeys, useKeys } from '../state/keys.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { useFilters } from './filters.js';
import { SearchField } from './search-field.js';

const OPEN = '[aria-current]';

interface ListProps {
  readonly searchLabel: string;
  readonly filters: JSX.Element;
  readonly loading: boolean;
  /** All that decides which rows there are, if it is more than the query and the filters. */
  readonly selection?: unknown;
  /** Its `Row`s, in any wrapping. One with the class `sure` opens by itself when the query was pasted. */
  readonly children: ComponentChildren;
}

/** The list is one stop for Tab. The arrows move in it, and J and K open the next and the previous row from anywhere. */
export function List({ searchLabel, filters, loading, selection, children }: ListProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const { q = '' } = useParameters();
  const box = useScrollPlace<HTMLElement>('list', [q, useFilters(), selection], !loading);

  const rows = (): HTMLElement[] => [...(box.current?.querySelectorAll<HTMLElement>('.row') ?? [])];
  /** Counts from the row that fits the selector, or else from before the first that is in view. */
  const rowAfter = (selector: string, step: number): HTMLElement | undefined => {
    const all = rows();
    const from = all.findIndex((row) => row.matches(selector));
    if (from >= 0) return all[from + step];
    const top = box.current?.getBoundingClientRect().top ?? 0;
    return step > 0 ? all.find((row) => row.getBoundingClientRect().top >= top) : undefined;
  };
  const showMore = (): void => box.current?.querySelector<HTMLElement>('.more')?.click();
  const down = (): void => {
    const row = rowAfter(':focus', 1);
    if (row) row.focus();
    else showMore();
  };
  const up = (): void => (rowAfter(':focus', -1) ?? input.current)?.focus();
  const openRow = (step: number): void => {
    const row = rowAfter(OPEN, step);
    if (row) open(row, document.activeElement?.closest('.list-pane') !== null);
    else if (step > 0) showMore();
  };
  const toList = (): void => {
    const row = rowAfter(OPEN, 0);
    showList();
    focusWhenShown(() => (row?.isConnected ? row : box.current));
  };
  useKeys({ j: () => openRow(1), k: () => openRow(-1), ArrowDown: down, ArrowLeft: toList, ArrowRight: focusItem });

  // Enter and a paste come before the results of their text.
  const [awaited, setAwaited] = useState<{ row: string; q: string | undefined }>();
  const openWhenLoaded = (row: string) => (): void => setAwaited({ row, q: input.current?.value });
  useEffect(() => {
    if (!awaited || loading) return;
    setAwaited(undefined);
    if (awaited.q === q) open(box.current?.querySelector<HTMLElement>(awaited.row), true);
  });

  return (
    <>
      <div class="list-head">
        <SearchField
          name="q"
          label={searchLabel}
          inputRef={input}
          keys={{ ArrowDown: down, Enter: openWhenLoaded('.row') }}
          onPaste={openWhenLoaded('.row.sure')}
        >
          <kbd>/</kbd>
        </SearchField>
        {filters}
      </div>
      <nav
        ref={box}
        class="rows"
        aria-label="Results"
        aria-busy={loading}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the rows are reached from here with the arrows.
        tabIndex={0}
        onKeyDown={(event) =>
          event.target instanceof HTMLSelectElement || onKeys({ ArrowDown: down, ArrowUp: up })(event)
        }
      >
        {children}
      </nav>
    </>
  );
}

function open(row: HTMLElement | null | undefined, takesFocus: boolean): void {
  if (takesFocus) row?.focus();
  row?.click();
  row?.scrollIntoView({ block: 'nearest' });
}

/** A narrow window has to go back to the list. */
function showList(): void {
  const back = document.querySelector<HTMLElement>('.back');
  if (back?.checkVisibility()) back.click();
}

/** Goes to the search field of the list that is shown, or is about to be. */
export function focusSearch(): void {
  focusWhenShown(() => {
    showList();
    return document.querySelector<HTMLElement>('.list-head input');
  });
}

interface RowProps {
  readonly href: string;
  readonly current: boolean;
  /** Tells it from the other rows, so that the list keeps its place when rows come and go. */
  readonly place?: string | undefined;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Row({ href, current, place, class: name = '', children }: RowProps): JSX.Element {
  return (
    <a class={`row ${name}`} href={href} aria-current={current || undefined} data-place={place} tabIndex={-1}>
      {children}
    </a>
  );
}
