// The layout of the views that have a list, and beside it the item that is open.
import { ArrowLeft } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { onKeys, useKeys } from '../state/keys.js';
import { focusField, SearchField } from './search-field.js';

interface SplitProps {
  readonly title: string;
  readonly list: JSX.Element;
  /** Where an item is open: the address of the list alone. A narrow window shows only one of the two. */
  readonly back: string | false;
  readonly children: ComponentChildren;
}

export function Split({ title, list, back, children }: SplitProps): JSX.Element {
  return (
    <div class={back ? 'split open' : 'split'}>
      <section class="list-pane" aria-label={title}>
        {list}
      </section>
      <div class="item-pane">
        {back && (
          <a class="back" href={back}>
            <ArrowLeft /> {title}
          </a>
        )}
        {children}
      </div>
    </div>
  );
}

interface ListProps {
  readonly searchLabel: string;
  readonly filters: JSX.Element;
  readonly loading: boolean;
  /** Its `Row`s, in any wrapping. */
  readonly children: ComponentChildren;
}

/** The list is one stop for Tab. The arrows move in it, and J and K open the next and the previous row from anywhere. */
export function List({ searchLabel, filters, loading, children }: ListProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLElement>(null);
  const rowAfter = (selector: string, step: number): HTMLElement | undefined => {
    const rows = [...(box.current?.querySelectorAll<HTMLElement>('.row') ?? [])];
    return rows[rows.findIndex((row) => row.matches(selector)) + step];
  };
  const open = (row: HTMLElement | undefined): void => {
    row?.click();
    row?.scrollIntoView({ block: 'nearest' });
  };
  const search = (): void => {
    if (!input.current?.checkVisibility()) document.querySelector<HTMLElement>('.back')?.click();
    requestAnimationFrame(() => focusField(input.current));
  };
  useKeys({
    '/': search,
    'Mod+k': search,
    j: () => open(rowAfter('[aria-current]', 1)),
    k: () => open(rowAfter('[aria-current]', -1)),
  });
  useEffect(() => box.current?.scrollTo(0, 0), [input.current?.value]);
  const down = (): void => rowAfter(':focus', 1)?.focus();
  const up = (): void => (rowAfter(':focus', -1) ?? input.current)?.focus();
  return (
    <>
      <div class="list-head">
        <SearchField
          name="q"
          label={searchLabel}
          inputRef={input}
          keys={{ ArrowDown: down, Enter: () => open(rowAfter(':focus', 1)) }}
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
        onKeyDown={onKeys({ ArrowDown: down, ArrowUp: up })}
      >
        {children}
      </nav>
    </>
  );
}

interface RowProps {
  readonly href: string;
  readonly current: boolean;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Row({ href, current, class: name = '', children }: RowProps): JSX.Element {
  return (
    <a class={`row ${name}`} href={href} aria-current={current || undefined} tabIndex={-1}>
      {children}
    </a>
  );
}
