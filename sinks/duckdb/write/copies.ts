import { type Holder, ownerOf, withCopiesMarked } from '../../../pipeline/merge/copies.js';
import type { Session } from '../../../pipeline/model.js';
import type { SessionChange } from '../../../pipeline/ports.js';
import type { Database } from '../engine.js';
import type { Exclusions } from './exclusions.js';
import { RowAppender } from './row-appender.js';
import type { Cell } from './row-chunk.js';
import type { SessionStore } from './session-store.js';

/** A row of `_etl.withheld_work`. */
export type WithheldWork = readonly [origin: string, sessionId: string, inherited: boolean, createdAt: number | null];

interface StoredHolder extends Holder {
  readonly origin: string;
  readonly copyOf: string | null;
}

const CREATED = "(facts ->> '$.createdAt.value')::DOUBLE";
/** Work that one agent imported from another has new origins, so the session that it came from is taken to hold them. */
const IMPORTED_WORK = `(
  SELECT origin, forked_from AS session_id FROM _etl.sessions JOIN _etl.steps USING (session_no)
  WHERE inherited AND origin IS NOT NULL AND NOT starts_with(forked_from, source || ':'))`;
const WITHHELD_BATCH = 20_000;

/** What the forgotten sessions of an archive held, for another that imports it. */
export async function readForgottenWork(db: Database): Promise<WithheldWork[]> {
  const rows = await db.rows<Omit<StoredHolder, 'copyOf' | 'withheld'>>(`
    SELECT printf('%016x', origin) AS origin, session_id AS sessionId, inherited, created_ms AS createdAt
    FROM _etl.withheld_work JOIN _etl.barred USING (session_id) WHERE reason = 'forgotten'`);
  return rows.map(({ origin, sessionId, inherited, createdAt }) => [origin, sessionId, inherited, createdAt]);
}

/** Counts work once when a fork or a resume copied it, and keeps out the copies of what may not be archived. */
export class Copies {
  readonly #db: Database;
  readonly #sessions: SessionStore;
  readonly #keptOut: Exclusions;
  #pending: Cell[][] = [];
  #anyWithheld: boolean;
  #newlyWithheld = false;

  private constructor(db: Database, sessions: SessionStore, keptOut: Exclusions, anyWithheld: boolean) {
    this.#db = db;
    this.#sessions = sessions;
    this.#keptOut = keptOut;
    this.#anyWithheld = anyWithheld;
  }

  /** Work is withheld for as long as its session is in `keptOut`. */
  static async open(db: Database, sessions: SessionStore, keptOut: Exclusions): Promise<Copies> {
    return new Copies(db, sessions, keptOut, (await db.rows('SELECT 1 FROM _etl.withheld_work LIMIT 1')).length > 0);
  }

  /** Notes the work of a session that is not archived. */
  withhold({ id, facts, entries }: Session): void {
    const createdAt = facts.createdAt?.value ?? null;
    this.adopt(entries.flatMap(({ origin, inherited }) => (origin ? [[origin, id, inherited, createdAt]] : [])));
  }

  adopt(work: readonly WithheldWork[]): void {
    for (const row of work) this.#pending.push([...row]);
  }

  /** Likewise, for stored sessions that are about to be erased. */
  async withholdStored(ids: readonly string[]): Promise<void> {
    const added = await this.#db.run(
      `INSERT INTO _etl.withheld_work SELECT origin, session_id, inherited, ${CREATED}
       FROM _etl.steps JOIN _etl.sessions USING (session_no) WHERE origin IS NOT NULL AND session_id IN (SELECT unnest($ids))`,
      { ids },
    );
    if (added > 0) this.#anyWithheld = this.#newlyWithheld = true;
  }

  /** Drops copies of withheld work before they are stored, since erasing them afterwards rewrites the whole file. */
  async screen(changes: readonly SessionChange[]): Promise<readonly SessionChange[]> {
    if (this.#pending.length >= WITHHELD_BATCH) await this.#flush();
    if (!this.#anyWithheld) return changes;
    const origins = changes.flatMap(({ after }) => after.entries.flatMap(({ origin }) => origin ?? []));
    const withheld = `FROM _etl.withheld_work WHERE origin IN (SELECT ('0x' || unnest($origins))::UBIGINT)`;
    if ((await this.#db.rows(`SELECT 1 ${withheld} LIMIT 1`, { origins })).length === 0) return changes;
    await this.#sessions.flush();
    const holders = await this.#holders(`SELECT origin ${withheld}`, origins);
    return changes.map(({ before, after }) => ({ before, after: withCopiesMarked(after, holders) }));
  }

  /** Call it when all sessions are stored, so that their order does not matter. */
  async settle(): Promise<void> {
    await this.#flush();
    if (this.#newlyWithheld) {
      await this.#db.script('CREATE OR REPLACE TABLE _etl.withheld_work AS SELECT DISTINCT * FROM _etl.withheld_work');
    } else if (!this.#sessions.changedAny) return;
    const holders = await this.#holders(`
      SELECT origin FROM (
        SELECT origin, copy_of FROM _etl.steps WHERE origin IS NOT NULL UNION ALL SELECT origin, NULL FROM _etl.withheld_work
        UNION ALL SELECT origin, NULL FROM ${IMPORTED_WORK}
      ) GROUP BY origin HAVING count(*) > 1 OR count(copy_of) > 0`);
    const outOfDate = new Set<string>();
    for (const all of holders.values()) {
      const owner = ownerOf(all);
      for (const { sessionId, copyOf, withheld } of all) {
        const copies = owner?.sessionId === sessionId ? null : owner?.sessionId;
        if (!withheld && (owner?.withheld || copyOf !== copies)) outOfDate.add(sessionId);
      }
    }
    await this.#sessions.revise([...outOfDate], (session) => withCopiesMarked(session, holders));
  }

  /** All who hold the origins that `query` selects. */
  async #holders(query: string, origins: readonly string[] = []): Promise<Map<string, StoredHolder[]>> {
    const rows = await this.#db.rows<StoredHolder>(
      `WITH wanted AS MATERIALIZED (${query})
       SELECT printf('%016x', origin) AS origin, session_id AS sessionId, inherited, createdAt, copy_of AS copyOf, false AS withheld
       FROM _etl.steps SEMI JOIN wanted USING (origin)
       JOIN (SELECT session_no, session_id, ${CREATED} AS createdAt FROM _etl.sessions) USING (session_no)
       UNION ALL
       SELECT printf('%016x', origin), session_id, inherited, created_ms, NULL, true
       FROM _etl.withheld_work SEMI JOIN wanted USING (origin)
       UNION ALL
       SELECT printf('%016x', origin), session_id, false, NULL, NULL, session_id NOT IN (SELECT session_id FROM _etl.sessions)
       FROM ${IMPORTED_WORK} SEMI JOIN wanted USING (origin)`,
      { origins },
    );
    const holders = new Map<string, StoredHolder[]>();
    for (const row of rows) {
      if (row.withheld && !this.#keptOut.has(row.sessionId)) continue;
      holders.set(row.origin, [...(holders.get(row.origin) ?? []), row]);
    }
    return holders;
  }

  async #flush(): Promise<void> {
    const rows = this.#pending.splice(0);
    if (rows.length === 0) return;
    await RowAppender.use(this.#db, 'withheld_work', (table) => {
      for (const row of rows) table.append(row);
    });
    this.#anyWithheld = this.#newlyWithheld = true;
  }
}
