// The layout of the views that have a list, and beside it the item that is open.
import { ArrowLeft } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';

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
      <div class="item-pane" tabIndex={-1}>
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
