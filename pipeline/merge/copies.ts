import type { Entry, Facts, Session } from '../model.js';

/** A session that holds a piece of work, which a fork or a resume may have copied. */
export interface Holder {
  readonly sessionId: string;
  /** The store shows that the session took the work over. */
  readonly inherited: boolean;
  readonly createdAt: number | null;
  /** The session was forgotten or excluded, so the archive knows only that it held the work. */
  readonly withheld: boolean;
}

/** What is kept of a piece of work whose session may not be archived. */
export type WithheldWork = readonly [origin: string, sessionId: string, inherited: boolean, createdAt: number | null];

/** The session that did the work. The order in which the holders were read does not count. */
export function ownerOf(holders: readonly Holder[]): Holder | undefined {
  let owner = holders[0];
  for (const holder of holders) if (compareHolders(holder, owner ?? holder) < 0) owner = holder;
  return owner;
}

function compareHolders(a: Holder, b: Holder): number {
  return (
    Number(a.inherited) - Number(b.inherited) ||
    (a.createdAt ?? Number.MAX_VALUE) - (b.createdAt ?? Number.MAX_VALUE) ||
    Number(a.sessionId > b.sessionId) - Number(a.sessionId < b.sessionId) ||
    Number(a.withheld) - Number(b.withheld)
  );
}

/** The facts that name a session from which this one may have its text. */
export const LINKS = ['partOf', 'forkedFrom', 'tookFrom'] as const satisfies readonly (keyof Facts)[];

/** Above what a store claims, so that reading it again changes nothing. */
const FOUND_BY_WORK = [1000];

/**
 * Marks the entries that another session did, and drops those of a session that was forgotten or excluded.
 *
 * @param holders Who else holds the work of each origin. An entry whose origin is not listed stays as it is.
 */
export function withCopiesMarked(session: Session, holders: ReadonlyMap<string, readonly Holder[]>): Session {
  const { id: sessionId, facts } = session;
  const createdAt = facts.createdAt?.value ?? null;
  let withheld: string | undefined;
  const entries = session.entries.flatMap((entry): Entry | [] => {
    const others = entry.origin === null ? undefined : holders.get(entry.origin);
    if (!others) return entry;
    const self = { sessionId, inherited: entry.inherited, createdAt, withheld: false };
    const owner = ownerOf([self, ...others.filter((holder) => holder.sessionId !== sessionId)]) ?? self;
    if (!owner.withheld) return { ...entry, copyOf: owner === self ? null : owner.sessionId };
    withheld ??= owner.sessionId;
    return [];
  });
  if (withheld === undefined) return { id: sessionId, facts, entries };
  // The link outlasts the entries, since a title or more of a sub-agent's work can come later and from another file.
  const link = isSubagents(session) ? 'partOf' : 'tookFrom';
  return { id: sessionId, facts: { ...facts, [link]: { value: withheld, rank: FOUND_BY_WORK } }, entries };
}

/**
 * Marks the entries of a fork that will most likely prove to be copies. `withCopiesMarked` has the last word, and a
 * fork for which it finds the same need not be stored and indexed a second time.
 *
 * @param parentsWork Who did the work of each origin that the parent holds. Without it, the parent may yet be read.
 */
export function withCopiesForeseen(fork: Session, parentsWork: ReadonlyMap<string, string> | undefined): Session {
  const parent = fork.facts.forkedFrom?.value;
  const entries = fork.entries.map((entry) => {
    if (entry.origin === null || entry.copyOf !== null) return entry;
    const copyOf = parentsWork ? parentsWork.get(entry.origin) : entry.inherited && parent;
    return copyOf ? { ...entry, copyOf } : entry;
  });
  return { ...fork, entries };
}

function isSubagents({ entries }: Session): boolean {
  return entries.every(({ subagent }) => subagent !== null);
}

/** A fork's title often repeats its parent's title or first prompt, and all of a sub-agent's work is its parent's. */
export function withoutBorrowed(session: Session, keptOut: Pick<ReadonlySet<string>, 'has'>): Session {
  const link = LINKS.find((name) => keptOut.has(session.facts[name]?.value ?? ''));
  if (!link) return session;
  const { title: _, ...facts } = session.facts;
  return { ...session, facts, entries: link === 'partOf' && isSubagents(session) ? [] : session.entries };
}

/**
 * Gives the steps that still run the results that only a copy has. Each keeps its own revision, so a result in the
 * session's own log replaces this one.
 */
export function withResultsFrom(session: Session, fork: Session): Session {
  const copies = new Map(fork.entries.map((entry) => [entry.origin, entry]));
  const entries = session.entries.map((entry): Entry => {
    const copy = entry.status === 'running' && entry.origin !== null && copies.get(entry.origin);
    if (!copy || copy.copyOf !== session.id || copy.status === 'running') return entry;
    const { key, alias, time, subagent, branch, revision, suppliers, inherited, doneBy, copyOf } = entry;
    return { ...copy, key, alias, time, subagent, branch, revision, suppliers, inherited, doneBy, copyOf };
  });
  return { ...session, entries };
}
