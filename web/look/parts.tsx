// The small parts that the viewer, the report and the HTML transcript share. Their styles are in base.css.
import type { ComponentChildren, JSX } from 'preact';
import { grouped } from '../../display/format.js';

interface CardProps {
  readonly title: string;
  /** What stands opposite the title. */
  readonly aside?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Card({ title, aside, class: name = '', children }: CardProps): JSX.Element {
  return (
    <section class={`card ${name}`}>
      <div class="heading">
        <h2>{title}</h2>
        <div>{aside}</div>
      </div>
      {children}
    </section>
  );
}

interface LineCountsProps {
  readonly of: { readonly lines_added: number | null; readonly lines_removed: number | null };
}

export function LineCounts({ of: { lines_added, lines_removed } }: LineCountsProps): JSX.Element | null {
  if (!lines_added && !lines_removed) return null;
  return (
    <span class="line-counts">
      <span class="added">+{grouped(lines_added ?? 0)}</span>{' '}
      <span class="removed">−{grouped(lines_removed ?? 0)}</span>
    </span>
  );
}

interface MeterProps {
  /** From 0 to 1. */
  readonly share: number;
  readonly colour: string;
}

export function Meter({ share, colour }: MeterProps): JSX.Element {
  return (
    <span class="meter">
      <i style={{ width: `${(100 * share).toFixed(1)}%`, background: colour }} />
    </span>
  );
}

/** A group in a ranking, over a bar for its share of the whole. */
export function Share(props: MeterProps & Readonly<Record<'name' | 'note' | 'amount', string>>): JSX.Element {
  return (
    <>
      <p class="row-title">
        <bdi class="clip" title={props.name}>
          {props.name}
        </bdi>
        <span class="facts">{props.note}</span>
        <span class="amount">{props.amount}</span>
      </p>
      <Meter {...props} />
    </>
  );
}
