import { useMemo, useRef } from 'preact/hooks';

/**
 * The rows of the list, for a reader who is in it: when the same selection comes again in another order, the rows that are
 * there keep theirs, and only new ones take their own places.
 */
export function useSteadyOrder<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  selection: unknown,
): readonly Item[] {
  const last = useRef({ selection: '', ranks: new Map<string, number>() });
  return useMemo(() => {
    const { ranks } = last.current;
    const list = document.querySelector('.rows');
    const isRead = list && (list.scrollTop > 0 || list.matches(':hover, :focus-within'));
    const rank = (item: Item): number => ranks.get(keyOf(item)) ?? -1;
    const known = items.filter((item) => rank(item) >= 0).sort((a, b) => rank(b) - rank(a));
    const isHeld = isRead && last.current.selection === JSON.stringify(selection);
    const ordered = isHeld ? items.map((item) => (rank(item) >= 0 && known.pop()) || item) : items;
    last.current = { selection: JSON.stringify(selection), ranks: new Map(ordered.map((item, n) => [keyOf(item), n])) };
    return ordered;
  }, [items]);
}
