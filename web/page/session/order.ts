import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';

/** The nearest of `some` after or before an entry, in the order of the page. That is not the order of `seq`. */
export function beyond(
  { places }: SessionMap,
  some: readonly MappedEntry[],
  id: string | undefined,
  direction: 1 | -1,
): MappedEntry | undefined {
  if (some.length === 0) return undefined;
  const wanted = new Set(some);
  const index = places.findIndex(({ entry_id }) => entry_id === id);
  const isBeyond = (place: MappedEntry, n: number): boolean => (n - index) * direction > 0 && wanted.has(place);
  return direction > 0 ? places.find(isBeyond) : places.findLast(isBeyond);
}
