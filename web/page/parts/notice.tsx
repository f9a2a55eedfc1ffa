import { CircleAlert, type LucideIcon, SearchX } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { safeText } from '../../../pipeline/text/safe-text.js';
import { withCodeSpans } from '../../transcript/markdown.js';
import type { Loaded } from '../state/load.js';

interface NoticeProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly children?: ComponentChildren;
}

/** Stands where content would, and says why there is none and what to do. */
export function Notice({ icon: Icon, title, children }: NoticeProps): JSX.Element {
  return (
    <div class="notice" role="status">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** `view` is the address of the view with no filters. */
export function NothingFits({ title, view }: { title: string; view: string }): JSX.Element {
  return (
    <Notice icon={SearchX} title={title}>
      <p>
        <a href={view}>Clear the filters</a>, or see in <a href="/status">Status</a> what was found.
      </p>
    </Notice>
  );
}

/** A message of the library, in which commands stand between backticks. */
export function Sentence({ text }: { text: string }): JSX.Element {
  return <p>{withCodeSpans(safeText(text))}</p>;
}

export function Loading(): JSX.Element {
  return (
    <p class="loading" role="status">
      Loading…
    </p>
  );
}

interface ShowProps<Data> {
  readonly loaded: Loaded<Data>;
  readonly children: (data: Data) => ComponentChildren;
}

/** Draws what was loaded, or else says that it is loading, or why it failed. */
export function Show<Data>({ loaded: { data, error }, children }: ShowProps<Data>): ComponentChildren {
  if (!error) return data === undefined ? <Loading /> : children(data);
  return (
    <Notice icon={CircleAlert} title="This could not be loaded">
      <Sentence text={error.message} />
    </Notice>
  );
}
