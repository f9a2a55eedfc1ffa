import { isDeepStrictEqual } from 'node:util';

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

/** Whether an entry keeps its suppliers, whichever of these lists it has on each side. */
export function keepsSuppliers(theirs: readonly Suppliers[], ours: readonly Suppliers[], ids: ArchiveIds): boolean {
  if (ids.theirs === ids.ours) return true;
  // A session can have hundreds of logs, which all come to the same here.
  const unlike = [...new Map(theirs.map((list) => [suppliersOf(list, undefined, ids).join(), list])).values()];
  return ours.every((known) => {
    const withdrawn = known.filter((supplier) => isWithdrawn(supplier, ids));
    return unlike.every((list) => isDeepStrictEqual(suppliersOf(list, known, ids), withdrawn));
  });
}
