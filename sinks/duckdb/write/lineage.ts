import { groupBy } from '../../../pipeline/lists.js';
import { LINKS, type WithheldWork } from '../../../pipeline/merge/copies.js';
import { amongSessions } from '../among-sessions.js';
import type { Database } from '../engine.js';

interface Linked {
  readonly id: string;
  readonly no: number;
  readonly titled: boolean;
  readonly entries: number;
  readonly partOf: string | null;
  readonly forkedFrom: string | null;
  readonly tookFrom: string | null;
}

/** A stored session that its store shows to descend from one that is kept out. */
export interface Fork {
  readonly no: number;
  readonly ancestor: string;
  /** The stored sessions between the two. */
  readonly between: ReadonlySet<string>;
}

export interface Borrowers {
  readonly forks: readonly Fork[];
  /** Those that still have a title, or a sub-agent's work, that must go. With each, an ancestor that it does not name. */
  readonly stale: ReadonlyMap<string, string | null>;
}

const LINKED = `
  FROM (SELECT session_id AS id, session_no AS no, json_exists(facts, '$.title') AS titled, entry_count AS entries,
      ${LINKS.map((link) => `facts ->> '$.${link}.value' AS ${link}`).join()} FROM _etl.sessions)
  WHERE coalesce(${LINKS.join()}) IS NOT NULL`;

/** The stored sessions that may have text of one that is kept out. */
export async function borrowersOf(db: Database, keptOut: Pick<ReadonlySet<string>, 'has'>): Promise<Borrowers> {
  const sessions = new Map((await db.rows<Linked>(LINKED)).map((session) => [session.id, session]));
  const forks: Fork[] = [];
  const stale = new Map<string, string | null>();
  for (const session of sessions.values()) {
    const between = new Set<string>();
    let ancestor = session.forkedFrom;
    while (ancestor !== null && !keptOut.has(ancestor) && !between.has(ancestor)) {
      between.add(ancestor);
      ancestor = sessions.get(ancestor)?.forkedFrom ?? null;
    }
    if (ancestor !== null && keptOut.has(ancestor)) {
      forks.push({ no: session.no, ancestor, between });
      if (session.titled) stale.set(session.id, ancestor);
    }
    const link = LINKS.find((name) => keptOut.has(session[name] ?? ''));
    if (link && (session.titled || (link === 'partOf' && session.entries > 0))) stale.set(session.id, null);
  }
  return { forks, stale };
}

/**
 * The copies in these forks that stand in for the ancestor's work, as when its log grew after it was last read.
 * A fork copies in order, so what follows the work of a session between the two is not the ancestor's.
 */
export async function inheritedFrom(db: Database, forks: readonly Fork[]): Promise<WithheldWork[]> {
  if (forks.length === 0) return [];
  const rows = await db.rows<{ no: number; origin: string; copyOf: string | null }>(`
    SELECT session_no AS no, printf('%016x', origin) AS origin, copy_of AS copyOf FROM _etl.steps
    WHERE ${amongSessions(forks.map(({ no }) => no))} AND inherited AND origin IS NOT NULL ORDER BY place`);
  const copies = groupBy(rows, ({ no }) => no);
  return forks.flatMap(({ no, ancestor, between }) => {
    const all = copies.get(no) ?? [];
    const end = all.findIndex(({ copyOf }) => between.has(copyOf ?? ''));
    // It is older than any copy, but gives way to a session that shows the work to be its own.
    return all
      .slice(0, end < 0 ? all.length : end)
      .flatMap(({ origin, copyOf }): WithheldWork[] => (copyOf === null ? [[origin, ancestor, true, 0]] : []));
  });
}
