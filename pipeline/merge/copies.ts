import type { Entry, Session } from '../model.js';

/** A session that holds a piece of work, which a fork or a resume may have copied. */
export interface Holder {
  readonly sessionId: string;
  /** The store shows that the session took the work over. */
  readonly inherited: boolean;
  readonly createdAt: number | null;
  /** The session was forgotten or excluded, so the archive knows only that it held the work. */
  readonly withheld: boolean;
}

/** The session that did the work. The order in which the holders were read does not count. */
export function ownerOf(holders: readonly Holder[]): Holder | undefined {
  return holders.toSorted(
    (a, b) =>
      Number(a.inherited) - Number(b.inherited) ||
      (a.createdAt ?? Number.MAX_VALUE) - (b.createdAt ?? Number.MAX_VALUE) ||
      Number(a.sessionId > b.sessionId) - Number(a.sessionId < b.sessionId) ||
      Number(a.withheld) - Number(b.withheld),
  )[0];
}

/**
 * Marks the entries that another session did, and drops those of a session that was forgotten or excluded.
 *
 * @param holders Who else holds the work of each origin. An entry whose origin is not listed stays as it is.
 */
export function withCopiesMarked(session: Session, holders: ReadonlyMap<string, readonly Holder[]>): Session {
  const { id: sessionId, facts } = session;
  const createdAt = facts.createdAt?.value ?? null;
  const marked = session.entries.map((entry): Entry | null => {
    const others = entry.origin === null ? undefined : holders.get(entry.origin);
    if (!others) return entry;
    const self = { sessionId, inherited: entry.inherited, createdAt, withheld: false };
    const owner = ownerOf([self, ...others.filter((holder) => holder.sessionId !== sessionId)]) ?? self;
    return owner.withheld ? null : { ...entry, copyOf: owner === self ? null : owner.sessionId };
  });
  // A title often repeats the opening prompt, so it is dropped when that prompt is.
  const { title: _, ...untitled } = facts;
  const lostOpening = marked[session.entries.findIndex(({ kind }) => kind === 'prompt')] === null;
  return { id: sessionId, facts: lostOpening ? untitled : facts, entries: marked.filter((entry) => entry !== null) };
}
