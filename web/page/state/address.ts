// The address holds all that a view shows, so reload, Back and bookmarks work.
import { Store, useStore } from './store.js';

/** One that is null, undefined or empty is left out. */
export type Parameters = Readonly<Record<string, string | number | null | undefined>>;

export const address = new Store(new URL(location.href));

export function useParameters(): Readonly<Record<string, string | undefined>> {
  return Object.fromEntries(useStore(address).searchParams);
}

export function link(path: string, parameters: Parameters = {}): string {
  const given = Object.entries(parameters).map(([name, value]) => [name, String(value ?? '')]);
  const query = String(new URLSearchParams(given.filter(([, value]) => value !== '')));
  return query === '' ? path : `${path}?${query}`;
}

/** The present address with some parameters changed. */
export function changed(parameters: Parameters): string {
  return link(address.value.pathname, { ...Object.fromEntries(address.value.searchParams), ...parameters });
}

/** `id` is a session's, or an entry's. */
export function sessionPath(id: string): string {
  return `/sessions/${encodeURIComponent(id).replace('%3A', ':')}`;
}

/** `state` is what an address is too short for. It comes back with Back and a reload. */
export function navigate(to: string, state: object | null = null): void {
  if (new URL(to, location.href).href === location.href) history.replaceState(state, '');
  else history.pushState(state, '', to);
  address.set(new URL(location.href));
}

/** For a small change, such as a typed letter, that Back should not stop at. */
export function replaceAddress(to: string): void {
  history.replaceState(history.state, '', to);
  address.set(new URL(location.href));
}

/** Makes the page's own links change the view without a reload. */
export function followLinks(): void {
  addEventListener('popstate', () => address.set(new URL(location.href)));
  addEventListener('click', (event) => {
    const anchor = event.target instanceof Element ? event.target.closest('a') : null;
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    const href = anchor?.getAttribute('href');
    if (!href?.startsWith('/') || elsewhere) return;
    event.preventDefault();
    navigate(href);
  });
}
