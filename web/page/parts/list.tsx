import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useParameters } from '../state/address.js';
import { onKeys, useKeys } from '../state/keys.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { useFilters } from './filters.js';
import { focusField, SearchField } from './search-field.js';

interface ListProps {
  readonly searchLabel: string;
  readonly filters: JSX.Element;
  readonly loading: boolean;
  /** All that decides which rows there are, if it is more than the query and the filters. */
  readonly selection?: unknown;
  /** Its `Row`s, in any wrapping. */
  readonly children: ComponentChildren;
}

/** The list is one stop for Tab. The arrows move in it, and J and K open the next and the previous row from anywhere. */
export function List({ searchLabel, filters, loading, selection, children }: ListProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const { q = '' } = useParameters();
  const box = useScrollPlace<HTMLElement>('list', [q, useFilters(), selection], !loading);

  /** Counts from the row that fits the selector, or else from before the first. */
  const rowAfter = (selector: string, step: number): HTMLElement | undefined => {
    const rows = [...(box.current?.querySelectorAll<HTMLElement>('.row') ?? [])];
    return rows[rows.findIndex((row) => row.matches(selector)) + step];
  };
  const down = (): void => rowAfter(':focus', 1)?.focus();
  const up = (): void => (rowAfter(':focus', -1) ?? input.current)?.focus();
  const search = (): void => {
    // A narrow window has to go back to the list first.
    if (!input.current?.checkVisibility()) document.querySelector<HTMLElement>('.back')?.click();
    queueMicrotask(() => focusField(input.current));
  };
  useKeys({
    '/': search,
    'Mod+k': search,
    j: () => open(rowAfter('[aria-current]', 1)),
    k: () => open(rowAfter('[aria-current]', -1)),
    ArrowLeft: () => (rowAfter('[aria-current]', 0) ?? box.current)?.focus(),
  });

  // Enter may come before the results of what was typed.
  const [entered, setEntered] = useState(false);
  useEffect(() => {
    if (!entered || loading || input.current?.value !== q) return;
    setEntered(false);
    open(rowAfter(':focus', 1));
  });

  return (
    <>
      <div class="list-head">
        <SearchField
          name="q"
          label={searchLabel}
          inputRef={input}
          keys={{ ArrowDown: down, Enter: () => setEntered(true) }}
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
        onKeyDown={onKeys({ ArrowDown: down, ArrowUp: up, ArrowRight: focusItem })}
      >
        {children}
      </nav>
    </>
  );
}

function open(row: HTMLElement | undefined): void {
  row?.click();
  row?.scrollIntoView({ block: 'nearest' });
}

function focusItem(): void {
  document.querySelector<HTMLElement>('.entries, .item-body')?.focus();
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
