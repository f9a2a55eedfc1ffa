// What the page remembers of each entry of the browser's history. The entry itself holds only an id: browsers limit how
// often it may be written, and once Back is pressed it is too late to write it.
const STORAGE_KEY = 'visits';
/** Browsers keep 50 to 100 entries for a tab. */
const MOST_VISITS = 120;

/** By the name of a part of the view. `of` tells the selection that the value belongs to. */
export type Place = Record<string, { readonly of: string; readonly value: unknown } | undefined>;

export interface Visit {
  readonly id: string;
  readonly place: Place;
  /** An address that the browser may lack. A reload takes the one that it had when the reload began. */
  latest?: string | undefined;
}

interface Memory {
  visits: Visit[];
  /** By a view's path, how it was left. */
  readonly views: Record<string, { readonly address: string; readonly place: Place } | undefined>;
}

export const memory: Memory = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{"visits":[],"views":{}}');

export function newVisit(place: Place = {}): Visit {
  return remembered({ id: Math.random().toString(36).slice(2), place: { ...place } });
}

export function visitWithId(id: string | undefined): Visit {
  const known = memory.visits.find((visit) => visit.id === id);
  return known ? remembered(known) : newVisit();
}

/** Chromium drops the entry's id if its address is written during a reload. That is still the visit that was left. */
export function firstVisit(id: string | undefined): Visit {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return visitWithId(id ?? (load?.type === 'reload' ? memory.visits.at(-1)?.id : undefined));
}

function remembered(visit: Visit): Visit {
  memory.visits = [...memory.visits.filter((other) => other !== visit), visit].slice(-MOST_VISITS);
  return visit;
}

/** For a reload, and for a tab that the browser discards. */
export function storeVisits(): void {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(memory));
  } catch {
    // The storage is full. No place is better than an old one.
    sessionStorage.removeItem(STORAGE_KEY);
  }
}
