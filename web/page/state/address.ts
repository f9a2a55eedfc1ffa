// The address holds all that a view shows, so reload, Back and bookmarks work.
import { MOST_ADDRESS_BYTES } from '../../server/address-limit.js';
import { Store, useStore } from './store.js';
import { firstVisit, memory, newVisit, storeVisits, type Visit, visitWithId } from './visits.js';

/** Safari takes 100 changes of the history in 30 seconds, and throws at the next. Chrome drops those past its limit. */
const WRITE_EVERY_MS = 350;

/** One that is null, undefined or empty is left out. */
export type Parameters = Readonly<Record<string, string | number | null | undefined>>;

let visit = firstVisit(history.state?.id);

/** Read this and never `location`, which lags behind fast typing. */
export const address = new Store(new URL(visit.latest ?? location.href, location.href));

/** The present entry of the history. It is another after each choice, Back and Forward, and the same after typing. */
export function presentVisit(): Visit {
  return visit;
}

export function useVisit(): Visit {
  useStore(address);
  return visit;
}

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

/** `/sessions` for a session's address, and for the root. */
export function viewPath({ pathname }: URL): string {
  return `/${pathname.split('/')[1] || 'sessions'}`;
}

/** A choice: it adds one entry to the history. Within a view, the parts whose selection is the same keep their place. */
export function navigate(to: string): void {
  const url = new URL(to, location.href);
  enter(url, newVisit(viewPath(url) === viewPath(address.value) ? visit.place : {}));
}

/** The address that a view was left with. */
export function lastAddress(view: string): string {
  return memory.views[view]?.address ?? view;
}

/** Goes to a view as it was left, like a tool window. */
export function returnTo(view: string): void {
  enter(new URL(lastAddress(view), location.href), newVisit(memory.views[view]?.place));
}

/** Typing: it changes the present entry, so Back does not stop at each letter. It may be called at any rate. */
export function replaceAddress(to: string): void {
  visit.latest = to;
  show(new URL(to, location.href));
  writeSoon();
}

function enter(url: URL, next: Visit): void {
  write();
  const method = url.href === address.value.href ? 'replaceState' : 'pushState';
  if (tryHistory(method, next, fitting(url))) {
    visit = next;
    if (isTooLong(url)) visit.latest = url.href;
  } else {
    // A key that is held down gets past the browser's limit. The view goes on, in the present entry.
    Object.assign(visit, { place: next.place, latest: url.href });
  }
  show(url);
  writeSoon();
}

/** Such an address stays with the visit, where Back and a reload find it, but a bookmark does not. */
export function isTooLong({ href }: URL): boolean {
  return href.length > MOST_ADDRESS_BYTES;
}

function fitting(url: URL): string {
  return isTooLong(url) ? viewPath(url) : url.href;
}

function tryHistory(method: 'pushState' | 'replaceState', { id }: Visit, to: string): boolean {
  try {
    history[method]({ id }, '', to);
  } catch {
    return false;
  }
  return history.state?.id === id && location.href === new URL(to, location.href).href;
}

function write(): void {
  if (isUnwritten()) tryHistory('replaceState', visit, address.value.href);
}

function isUnwritten(): boolean {
  return address.value.href !== location.href && !isTooLong(address.value);
}

let pause: ReturnType<typeof setTimeout> | undefined;

function writeSoon(): void {
  if (pause !== undefined || !isUnwritten()) return;
  write();
  pause = setTimeout(() => {
    pause = undefined;
    writeSoon();
  }, WRITE_EVERY_MS);
}

function show(url: URL): void {
  memory.views[viewPath(url)] = { address: url.pathname + url.search, place: visit.place };
  address.set(url);
}

function arrive(at: Visit): void {
  visit = at;
  if (history.state?.id !== visit.id) tryHistory('replaceState', visit, location.href);
  show(new URL(visit.latest ?? location.href, location.href));
  writeSoon();
}

/** Makes the page's own links change the view without a reload. */
export function followLinks(): void {
  history.scrollRestoration = 'manual';
  arrive(visit);
  addEventListener('popstate', () => arrive(visitWithId(history.state?.id)));
  // A write during a reload costs the entry its id. The visit has the address, and the next page writes it.
  addEventListener('beforeunload', () => {
    clearTimeout(pause);
    pause = undefined;
  });
  addEventListener('pagehide', storeVisits);
  addEventListener('visibilitychange', storeVisits);
  addEventListener('click', (event) => {
    const anchor = event.target instanceof Element ? event.target.closest('a') : null;
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    const href = anchor?.getAttribute('href');
    if (!href?.startsWith('/') || elsewhere || event.defaultPrevented) return;
    event.preventDefault();
    if (anchor?.dataset.returnsTo) returnTo(anchor.dataset.returnsTo);
    else navigate(href);
  });
}
