import { isDeepStrictEqual } from 'node:util';
import { hashOf } from '../../../pipeline/hash.js';
import type { Exclusion } from '../../../pipeline/ports.js';
import type { Database } from '../engine.js';
import { RowAppender } from './row-appender.js';

export type Exclusions = Map<string, Exclusion>;

/** For each session, the hashes of the entries that it matched. */
type Matches = Map<string, readonly string[]>;

export async function readExclusions(db: Database): Promise<Exclusions> {
  const rows = await db.rows<{ session_id: string; reason: Exclusion }>('SELECT session_id, reason FROM _etl.barred');
  return new Map(rows.map((row) => [row.session_id, row.reason]));
}

/** A tombstone is for ever, so it is never lowered to an exclusion. Returns whether anything changed. */
function addExclusion(exclusions: Exclusions, sessionId: string, reason: Exclusion): boolean {
  const known = exclusions.get(sessionId);
  if (known === reason || known === 'forgotten') return false;
  exclusions.set(sessionId, reason);
  return true;
}

/** A delegated chat and its agent's session hold the same work, so keeping either out keeps both out. */
export async function excludeTwins(db: Database, exclusions: Exclusions): Promise<void> {
  if (exclusions.size === 0) return;
  const pairs = await db.rows<{ pair: [string, string] }>(
    'SELECT [session_id, twin_id] AS pair FROM _etl.sessions WHERE twin_id IS NOT NULL',
  );
  // Several chats can name one session, so it can take more than one step to reach them all.
  for (let spreading = true; spreading; ) {
    spreading = false;
    for (const { pair } of pairs) {
      for (const reason of pair.map((id) => exclusions.get(id))) {
        if (reason === undefined || reason === 'unsure') continue;
        for (const id of pair) if (addExclusion(exclusions, id, reason)) spreading = true;
      }
    }
  }
}

/** The sessions that a snapshot keeps out, and the entries of `exclude` that each one matched. */
export class ExclusionStore {
  readonly reasons: Exclusions;
  readonly #db: Database;
  readonly #stored: { readonly reasons: Exclusions; readonly matches: Matches };
  readonly #matches: Matches;

  private constructor(db: Database, reasons: Exclusions, matches: Matches) {
    this.#db = db;
    this.#stored = { reasons, matches };
    this.reasons = new Map(reasons);
    this.#matches = new Map(matches);
  }

  static async open(db: Database): Promise<ExclusionStore> {
    const rows = await db.rows<{ id: string; entries: string[] }>(
      'SELECT session_id AS id, list(entry ORDER BY entry) AS entries FROM _etl.exclude_matches GROUP BY ALL',
    );
    return new ExclusionStore(db, await readExclusions(db), new Map(rows.map(({ id, entries }) => [id, entries])));
  }

  /** Sessions that were not yet known to be excluded when the snapshot was taken. */
  get newlyExcluded(): string[] {
    return [...this.reasons].flatMap(([id, reason]) =>
      reason === 'excluded' && !this.#stored.reasons.has(id) ? id : [],
    );
  }

  add(sessionId: string, reason: Exclusion, entries: readonly string[] = []): void {
    addExclusion(this.reasons, sessionId, reason);
    if (entries.length === 0) return;
    const known = this.#matches.get(sessionId) ?? [];
    this.#matches.set(sessionId, [...new Set([...known, ...entries.map((entry) => hashOf(entry))])].sort());
  }

  /**
   * Takes up a new `exclude` list, given as hashes. The file that told a session's project may be gone while its log
   * remains, so a session is let in only if no entry can be meant for it.
   */
  changeList(former: readonly string[], now: readonly string[]): void {
    if (former.every((entry) => now.includes(entry))) return;
    const onlyShrank = now.every((entry) => former.includes(entry));
    for (const [sessionId, reason] of this.reasons) {
      const matched = this.#matches.get(sessionId);
      const kept = matched?.filter((entry) => now.includes(entry)) ?? [];
      if (kept.length > 0) this.#matches.set(sessionId, kept);
      else this.#matches.delete(sessionId);
      if (reason === 'forgotten' || kept.length > 0) continue;
      if (now.length === 0 || (matched && onlyShrank)) this.reasons.delete(sessionId);
      else this.reasons.set(sessionId, 'unsure');
    }
  }

  /** Returns whether they differed from the stored ones. */
  async save(): Promise<boolean> {
    if (isDeepStrictEqual({ reasons: this.reasons, matches: this.#matches }, this.#stored)) return false;
    await this.#db.script('DELETE FROM _etl.barred; DELETE FROM _etl.exclude_matches');
    await RowAppender.use(this.#db, 'barred', (table) => {
      for (const row of this.reasons) table.append(row);
    });
    await RowAppender.use(this.#db, 'exclude_matches', (table) => {
      for (const [sessionId, entries] of this.#matches) for (const entry of entries) table.append([sessionId, entry]);
    });
    return true;
  }
}
