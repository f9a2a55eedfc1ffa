/** The `archive_id` of each side. One that the import makes has none yet. */
export interface ArchiveIds {
  readonly theirs: string;
  readonly ours: string | undefined;
}

type Suppliers = readonly string[];

/** A supplier that is an archive is `archive:<id>`, or `archive:<id>/<first>` for what that one has from another. */
const ARCHIVE = 'archive:';

/** Whether an earlier import of the other archive gave this supplier. Each import withdraws those, and gives them anew. */
export function isWithdrawn(supplier: string, ids: ArchiveIds): boolean {
  return ids.theirs !== ids.ours && supplier.startsWith(ARCHIVE + ids.theirs);
}

/**
 * The suppliers that an import gives an entry. What comes back to us, or reaches us by a second way, tells nothing new
 * of its source.
 *
 * @param known Those that the entry has here, if we hold it.
 */
export function suppliersOf(theirs: Suppliers, known: Suppliers | undefined, ids: ArchiveIds): Suppliers {
  // A backup of this archive knows less about our own sources than we do.
  if (ids.theirs === ids.ours) return known ? [] : theirs;
  const direct = ARCHIVE + ids.theirs;
  const firstOf = (supplier: string): string | undefined =>
    supplier.startsWith(ARCHIVE) ? supplier.slice(ARCHIVE.length).split('/').at(-1) : undefined;
  const heardOf = known ? [ids.ours, ...known.filter((one) => !one.startsWith(direct)).map(firstOf)] : [];
  const firsts = new Set(theirs.map((supplier) => firstOf(supplier) ?? ids.theirs));
  return [...firsts]
    .filter((first) => !heardOf.includes(first))
    .map((first) => (first === ids.theirs ? direct : first === ids.ours ? ARCHIVE + first : `${direct}/${first}`))
    .sort();
}

/**
 * What each of our lists becomes when the other archive supplies its entry too. Null if that depends on which of
 * their lists the entry has.
 */
export function resupplied(
  theirs: readonly Suppliers[],
  ours: readonly Suppliers[],
  ids: ArchiveIds,
): readonly Suppliers[] | null {
  if (ids.theirs === ids.ours) return ours;
  // A session can have hundreds of logs, which all come to the same here.
  const unlike = [...new Map(theirs.map((list) => [suppliersOf(list, undefined, ids).join(), list])).values()];
  const lists: Suppliers[] = [];
  for (const known of ours) {
    const [given = [], ...others] = unlike.map((list) => suppliersOf(list, known, ids));
    if (others.some((other) => other.join() !== given.join())) return null;
    lists.push([...known.filter((supplier) => !isWithdrawn(supplier, ids)), ...given].sort());
  }
  return lists;
}
