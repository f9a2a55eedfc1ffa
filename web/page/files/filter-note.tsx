import type { JSX } from 'preact';
import { useFilters } from '../parts/filters.js';
import { changed } from '../state/address.js';

/** Says that filters are on, which a narrow window does not show beside an open item. */
export function FilterNote({ text }: { text: string }): JSX.Element | null {
  const set = Object.entries(useFilters()).filter(([, value]) => value);
  if (set.length === 0) return null;
  return (
    <p class="filter-note">
      {text} <a href={changed(Object.fromEntries(set.map(([name]) => [name, null])))}>Take the filters off</a>
    </p>
  );
}
