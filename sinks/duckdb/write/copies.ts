import { groupBy } from '../../../pipeline/lists.js';
import { type Holder, ownerOf, withCopiesMarked } from '../../../pipeline/merge/copies.js';
import type { Exclusion } from '../../../pipeline/merge/exclusions.js';
import type { Session } from '../../../pipeline/model.js';
import type { SessionChange } from '../../../pipeline/ports.js';
import type { Database, Parameters } from '../engine.js';
import { RowAppender } from './row-appender.js';
import type { SessionStore } from './session-store.js';

/** A row of `_etl.withheld_work`. */
export type WithheldWork = readonly [origin: string, sessionId: string, inherited: boolean, createdAt: number | null];

interface StoredHolder extends Holder {
  readonly origin: string;
  readonly copyOf: string | null;
}

const CREATED = "(facts ->> '$.createdAt.value')::DOUBLE";
/** Who holds each piece of work: stored sessions, those that a store says it was imported from, and those kept out. */
const HOLDINGS = `(
  SELECT origin, session_id, inherited, created_ms, copy_of, false AS withheld
  FROM _etl.steps JOIN (SELECT session_no, session_id, ${CREATED} AS created_ms FROM _etl.sessions) USING (session_no)
  WHERE origin IS NOT NULL
  UNION ALL SELECT origin, done_by, false, NULL, NULL, done_by NOT IN (SELECT session_id FROM _etl.sessions)
  FROM _etl.steps WHERE done_by IS NOT NULL AND origin IS NOT NULL
  UNION ALL SELECT origin, session_id, inherited, created_ms, NULL, true FROM _etl.withheld_work)`;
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
  readonly #keptOut: ReadonlyMap<string, Exclusion>;
  readonly #pending: WithheldWork[] = [];
  /** The sessions whose work this run has withheld. */
  readonly #withheld = new Set<string>();

  /** Work is withheld for as long as its session is in `keptOut`. */
  constructor(db: Database, sessions: SessionStore, keptOut: ReadonlyMap<string, Exclusion>) {
    this.#db = db;
    this.#sessions = sessions;
    this.#keptOut = keptOut;
  }

  /** Notes the work of a session that is not archived. */
  withhold({ id, facts, entries }: Session): void {
    const createdAt = facts.createdAt?.value ?? null;
    this.adopt(entries.flatMap(({ origin, inherited }) => (origin ? [[origin, id, inherited, createdAt]] : [])));
  }

  adopt(work: readonly WithheldWork[]): void {
    for (const row of work) this.#pending.push(row);
  }

  /** Likewise, for stored sessions that are about to be erased. */
  async withholdStored(ids: readonly string[]): Promise<void> {
    await this.#db.run(
      `INSERT INTO _etl.withheld_work SELECT origin, session_id, inherited, ${CREATED}
       FROM _etl.steps JOIN _etl.sessions USING (session_no) WHERE origin IS NOT NULL AND session_id IN (SELECT unnest($ids))`,
      { ids },
    );
    for (const id of ids) this.#withheld.add(id);
  }

  /** Drops copies of withheld work before they are stored, since erasing them afterwards rewrites the whole file. */
  async screen(changes: readonly SessionChange[]): Promise<readonly SessionChange[]> {
    if (this.#pending.length >= WITHHELD_BATCH) await this.#flush();
    if (this.#keptOut.size === 0) return changes;
    const origins = changes.flatMap(({ after }) => after.entries.flatMap(({ origin }) => origin ?? []));
    if (origins.length === 0) return changes;
    const withheld = `FROM _etl.withheld_work WHERE origin IN (SELECT ('0x' || unnest($origins))::UBIGINT)`;
    if ((await this.#db.rows(`SELECT 1 ${withheld} LIMIT 1`, { origins })).length === 0) return changes;
    await this.#sessions.flush();
    const holders = await this.#holders(`SELECT origin ${withheld}`, { origins });
    return changes.map(({ before, after }) => ({ before, after: withCopiesMarked(after, holders) }));
  }

  /**
   * Call it when all sessions are stored, so that their order does not matter. Unless it is to look at `all` work, it
   * looks at that of the sessions which this run changed or withheld, and of those that it has newly kept out.
   */
  async settle(all: boolean, newlyKeptOut: readonly string[]): Promise<void> {
    await this.#flush();
    await this.#dropRepeatedRows();
    const ids = [...this.#withheld, ...newlyKeptOut];
    if (!all && ids.length === 0 && !this.#sessions.changedAny) return;
    const touched = `origin IN (
      SELECT origin FROM ${HOLDINGS}
      WHERE session_id IN (SELECT session_id FROM _etl.sessions WHERE run_id = $runId UNION ALL SELECT unnest($ids)))`;
    const holders = await this.#holders(
      `SELECT origin FROM ${HOLDINGS} WHERE ${all || touched} GROUP BY origin HAVING count(*) > 1 OR count(copy_of) > 0`,
      { ids, runId: this.#sessions.runId },
    );
    const outOfDate = new Set<string>();
    for (const rivals of holders.values()) {
      const owner = ownerOf(rivals);
      for (const { sessionId, copyOf, withheld } of rivals) {
        const copies = owner?.sessionId === sessionId ? null : owner?.sessionId;
        if (!withheld && (owner?.withheld || copyOf !== copies)) outOfDate.add(sessionId);
      }
    }
    await this.#sessions.revise([...outOfDate], (session) => withCopiesMarked(session, holders));
  }

  /** All who hold the origins that `query` selects. */
  async #holders(query: string, parameters: Parameters): Promise<Map<string, StoredHolder[]>> {
    const rows = await this.#db.rows<StoredHolder>(
      `SELECT printf('%016x', origin) AS origin, session_id AS sessionId, inherited, created_ms AS createdAt,
         copy_of AS copyOf, withheld
       FROM ${HOLDINGS} holdings WHERE holdings.origin IN (${query})`,
      parameters,
    );
    const holders = rows.filter(({ withheld, sessionId }) => !withheld || this.#keptOut.has(sessionId));
    return groupBy(holders, ({ origin }) => origin);
  }

  async #flush(): Promise<void> {
    const rows = this.#pending.splice(0);
    if (rows.length === 0) return;
    await RowAppender.insert(this.#db, 'withheld_work', rows);
    for (const [, sessionId] of rows) this.#withheld.add(sessionId);
  }

  /** A session that is kept out is withheld anew, whole, whenever its log grows. */
  async #dropRepeatedRows(): Promise<void> {
    if (this.#withheld.size === 0) return;
    await this.#db.run(
      `DELETE FROM _etl.withheld_work WHERE rowid IN (
         SELECT rowid FROM _etl.withheld_work WHERE session_id IN (SELECT unnest($ids))
         QUALIFY row_number() OVER (PARTITION BY origin, session_id, inherited, created_ms ORDER BY rowid) > 1)`,
      { ids: [...this.#withheld] },
    );
  }
}
