import type { Entry, Session } from '../model.js';
import { mergeSession } from './merge.js';

/** A session as one supplier has it. */
export interface Supply {
  readonly session: Session;
  /** The supplier, if it was read without damage. */
  readonly cleanUnit: string | null;
}

/**
 * Merges these readings of one session into its archived copy, in order. Each merge walks the whole session, and each
 * sub-agent's log can be a reading, so those that come in a row are first woven into one.
 */
export function mergeTogether(
  archived: Session | undefined,
  [first, ...rest]: readonly [Supply, ...Supply[]],
): Session {
  const rows: [Supply, ...Supply[]][] = [[first]];
  for (const supply of rest) {
    const row = rows.at(-1);
    if (row && isSubagents(row[0]) && isSubagents(supply)) row.push(supply);
    else rows.push([supply]);
  }
  const merge = (known: Session | undefined, row: [Supply, ...Supply[]]): Session =>
    mergeSession(known && row.length > 1 ? unsupplied(known, row) : known, woven(row), row[0].cleanUnit);
  const [firstRow = [first], ...laterRows] = rows;
  return laterRows.reduce(merge, merge(archived, firstRow));
}

/** Whether it is a clean reading of a sub-agent's log. What the person typed to decline a step is in that log too. */
function isSubagents({ session, cleanUnit }: Supply): boolean {
  return cleanUnit !== null && session.entries.every(({ subagent, kind }) => subagent !== null || kind === 'reply');
}

/** By halves, so that each entry is walked only a few times. */
function woven(row: readonly [Supply, ...Supply[]], from = 0, to = row.length): Session {
  if (to - from === 1) return (row[from] ?? row[0]).session;
  const middle = (from + to) >> 1;
  const [earlier, later] = [woven(row, from, middle), woven(row, middle, to)];
  const merged = mergeSession(earlier, later, row[middle]?.cleanUnit ?? null);
  return { ...merged, repeats: [...(earlier.repeats ?? []), ...(later.repeats ?? [])] };
}

/** The merge gives each of these suppliers back the entries that it still holds. */
function unsupplied(session: Session, row: readonly Supply[]): Session {
  const units = new Set(row.map(({ cleanUnit }) => cleanUnit));
  const without = (entry: Entry): Entry => ({
    ...entry,
    suppliers: entry.suppliers.filter((unit) => !units.has(unit)),
  });
  return { ...session, entries: session.entries.map(without) };
}
