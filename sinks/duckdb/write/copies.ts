import {
  type Holder,
  ownerOf,
  type WithheldWork,
  withCopiesForeseen,
  withCopiesMarked,
  withoutBorrowed,
  withResultsFrom,
} from '../../../pipeline/merge/copies.js';
import type { Exclusion } from '../../../pipeline/merge/exclusions.js';
import type { Entry, Session } from '../../../pipeline/model.js';
import type { SessionChange } from '../../../pipeline/ports.js';
import type { Database, Parameters } from '../engine.js';
import { borrowersOf, inheritedFrom } from './lineage.js';
import { RowAppender } from './row-appender.js';
import type { SessionStore } from './session-store.js';

interface StoredHolder extends Holder {
  readonly copyOf: string | null;
}

const CREATED = "(facts ->> '$.createdAt.value')::DOUBLE";
/**
 * Who holds each piece of work: stored sessions, those that a store says it was imported from, which are older than
 * any copy, and those kept out.
 */
const HOLDINGS = `(
  SELECT origin, session_id, inherited, created_ms, copy_of, false AS withheld
  FROM _etl.steps JOIN (SELECT session_no, session_id, ${CREATED} AS created_ms FROM _etl.sessions) USING (session_no)
  WHERE origin IS NOT NULL
  UNION ALL SELECT origin, done_by, false, 0, NULL, done_by NOT IN (SELECT session_id FROM _etl.sessions)
  FROM _etl.steps WHERE done_by IS NOT NULL AND origin IS NOT NULL
  UNION ALL SELECT origin, session_id, inherited, created_ms, NULL, true FROM _etl.withheld_work)`;
/** Sessions with a step that still runs, and the forks in which it has ended. A fork may have merely cut it short. */
const FINISHED_IN_FORKS = `
  SELECT owner.session_id AS owner, fork.session_id AS fork
  FROM _etl.steps running JOIN _etl.sessions owner USING (session_no)
    JOIN _etl.steps copied ON copied.origin = running.origin AND copied.copy_of = owner.session_id
    JOIN _etl.sessions fork ON fork.session_no = copied.session_no
  WHERE running.status = 'running' AND copied.status IS DISTINCT FROM 'running'
  GROUP BY ALL ORDER BY bool_or(copied.status = 'cancelled'), fork.session_id`;
const FORMER_ORIGINS = `
  SELECT fork.session_id AS id, copied.entry_id AS key, printf('%016x', any_value(done.origin)) AS origin
  FROM _etl.steps copied JOIN _etl.sessions fork USING (session_no)
    JOIN _etl.sessions parent ON parent.session_id = fork.forked_from AND parent.source = fork.source
    JOIN _etl.steps done ON done.session_no = parent.session_no AND done.logged_ms = copied.logged_ms AND done.kind = copied.kind
  WHERE copied.inherited AND copied.copy_of IS NULL AND copied.origin IS NOT NULL AND done.origin IS NOT NULL AND done.revision_reader < copied.revision_reader
    AND done.text IS NOT DISTINCT FROM copied.text AND done.logged_path IS NOT DISTINCT FROM copied.logged_path
  GROUP BY fork.session_id, copied.entry_id HAVING NOT bool_or(done.origin = copied.origin)`;
/** One text crosses from DuckDB much sooner than a row for each. */
const ORIGINS = `string_agg(printf('%016x', origin), ' ')`;
const WITHHELD_BATCH = 20_000;

/** What the forgotten sessions of an archive held, for another that imports it. */
export async function readForgottenWork(db: Database): Promise<WithheldWork[]> {
  const rows = await db.rows<Omit<Holder, 'withheld'> & { origin: string }>(`
    SELECT printf('%016x', origin) AS origin, session_id AS sessionId, inherited, created_ms AS createdAt
    FROM _etl.withheld_work JOIN _etl.barred USING (session_id) WHERE reason = 'forgotten'`);
  return rows.map(({ origin, sessionId, inherited, createdAt }) => [origin, sessionId, inherited, createdAt]);
}

/** Counts work once when a fork or a resume copied it, and keeps out the copies of what may not be archived. */
export class Copies {
  readonly #db: Database;
  readonly #sessions: SessionStore;
  readonly #keptOut: ReadonlyMap<string, Exclusion>;
  /** Those of them that the archive lacks. An exclusion erases nothing of a session that was archived before it. */
  readonly #absent = { has: (id: string) => this.#keptOut.has(id) && this.#sessions.standing(id) !== 'archived' };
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
    this.adopt(entries.flatMap(({ origin, doneBy }) => (origin && doneBy ? [[origin, doneBy, false, 0]] : [])));
  }

  adopt(work: readonly WithheldWork[]): void {
    for (const row of work) this.#pending.push(row);
  }

  /** Likewise, for stored sessions that are about to be erased. */
  async withholdStored(ids: readonly string[]): Promise<void> {
    await this.#db.run(
      `INSERT INTO _etl.withheld_work SELECT origin, session_id, inherited, ${CREATED}
       FROM _etl.steps JOIN _etl.sessions USING (session_no) WHERE origin IS NOT NULL AND session_id IN (SELECT unnest($ids))
       UNION ALL SELECT origin, done_by, false, 0 FROM _etl.steps JOIN _etl.sessions USING (session_no)
       WHERE origin IS NOT NULL AND done_by IS NOT NULL AND session_id IN (SELECT unnest($ids))`,
      { ids },
    );
    for (const id of ids) this.#withheld.add(id);
  }

  /** Marks the copies in each new fork before it is stored, as far as they can be told from its parent. */
  async foresee(changes: readonly SessionChange[]): Promise<readonly SessionChange[]> {
    const foreseen = new Map<string, Session>();
    for (const { before, after } of changes) {
      const parent = before ? undefined : after.facts.forkedFrom?.value;
      if (parent === undefined || this.#keptOut.has(parent)) continue;
      const beside = foreseen.get(parent) ?? changes.find(({ after: { id } }) => id === parent)?.after;
      const work = beside ? beside.entries : await this.#storedWork(parent);
      const owners = work?.flatMap(({ origin, copyOf }) => (origin ? [[origin, copyOf ?? parent] as const] : []));
      foreseen.set(after.id, withCopiesForeseen(after, owners && new Map(owners)));
    }
    return changes.map(({ before, after }) => ({ before, after: foreseen.get(after.id) ?? after }));
  }

  async #storedWork(id: string): Promise<Pick<Entry, 'origin' | 'copyOf'>[] | undefined> {
    const sessionNo = this.#sessions.numberWithSteps(id);
    if (sessionNo === undefined) return undefined;
    const rows = await this.#db.rows<{ copyOf: string | null; origins: string }>(`
      SELECT copy_of AS copyOf, ${ORIGINS} AS origins FROM _etl.steps
      WHERE session_no = ${sessionNo} AND origin IS NOT NULL GROUP BY copy_of`);
    return rows.flatMap(({ copyOf, origins }) => origins.split(' ').map((origin) => ({ origin, copyOf })));
  }

  /** Drops copies of withheld work before they are stored, since erasing them afterwards rewrites the whole file. */
  async screen(changes: readonly SessionChange[]): Promise<readonly SessionChange[]> {
    if (this.#pending.length >= WITHHELD_BATCH) await this.#flush();
    if (this.#keptOut.size === 0) return changes;
    const holders = await this.#holdersOfWithheld(changes);
    return changes.map(({ before, after }) => ({ before, after: this.#screened(after, holders) }));
  }

  #screened(session: Session, holders: ReadonlyMap<string, readonly Holder[]>): Session {
    const marked = withCopiesMarked(session, holders);
    const kept = withoutBorrowed(marked, this.#absent);
    // A fork of this session holds the same work, and may name nothing that leads back.
    const parent = kept.entries.length < marked.entries.length && marked.facts.partOf?.value;
    if (parent) this.withhold({ ...marked, id: parent });
    return kept;
  }

  async #holdersOfWithheld(changes: readonly SessionChange[]): Promise<Map<string, StoredHolder[]>> {
    const origins = changes.flatMap(({ after }) => after.entries.flatMap(({ origin }) => origin ?? []));
    if (origins.length === 0) return new Map();
    const withheld = `FROM _etl.withheld_work WHERE origin IN (SELECT ('0x' || unnest($origins))::UBIGINT)`;
    if ((await this.#db.rows(`SELECT 1 ${withheld} LIMIT 1`, { origins })).length === 0) return new Map();
    await this.#sessions.flush();
    return this.#holders(`SELECT origin ${withheld}`, { origins });
  }

  /**
   * Call it when all sessions are stored, so that their order does not matter. Unless it is to look at `all` work, it
   * looks at that of the sessions which this run changed or withheld, and of those that it has newly kept out.
   */
  async settle(all: boolean, newlyKeptOut: readonly string[]): Promise<void> {
    await this.#flush();
    if (all || this.#withheld.size + newlyKeptOut.length > 0 || this.#sessions.changedAny) {
      await this.#mark(all, newlyKeptOut);
      await this.#takeFormerOrigins();
      if (this.#keptOut.size > 0) await this.#followLineage();
      await this.#takeResults();
    }
    await this.#flush();
    await this.#dropRepeatedRows();
  }

  /** A step whose log is gone keeps the origin that an earlier reader gave it, so its copies take that one. */
  async #takeFormerOrigins(): Promise<void> {
    const rows = await this.#db.rows<{ id: string; key: string; origin: string }>(FORMER_ORIGINS);
    if (rows.length === 0) return;
    const origins = new Map(rows.map(({ key, origin }) => [key, origin]));
    await this.#sessions.revise([...new Set(rows.map(({ id }) => id))], (session) => ({
      ...session,
      entries: session.entries.map((entry) => ({ ...entry, origin: origins.get(entry.key) ?? entry.origin })),
    }));
    await this.#mark(false, []);
  }

  /** Drops what descends from a session that is kept out, but that no origin shows to be its work. */
  async #followLineage(): Promise<void> {
    const { forks, stale } = await borrowersOf(this.#db, this.#absent);
    await this.#sessions.revise([...stale.keys()], (session) => {
      const value = stale.get(session.id);
      const facts = value ? { ...session.facts, tookFrom: { value, rank: [] } } : session.facts;
      return this.#screened({ ...session, facts }, new Map());
    });
    this.adopt(await inheritedFrom(this.#db, forks));
    if (this.#pending.length === 0) return;
    await this.#flush();
    await this.#mark(false, []);
  }

  /** A log can be deleted, or never written again, while its last command runs. */
  async #takeResults(): Promise<void> {
    const pairs = await this.#db.rows<{ owner: string; fork: string }>(FINISHED_IN_FORKS);
    for (const { owner, fork } of pairs) {
      const copy = (await this.#sessions.load([fork])).get(fork);
      if (copy) await this.#sessions.revise([owner], (session) => withResultsFrom(session, copy));
    }
  }

  async #mark(all: boolean, newlyKeptOut: readonly string[]): Promise<void> {
    await this.#withholdImported();
    const ids = [...this.#withheld, ...newlyKeptOut];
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
    await this.#sessions.revise([...outOfDate], (session) => this.#screened(session, holders));
  }

  /** Only an import's own entries tell whose work they are. Its forks must know that once those have been dropped. */
  async #withholdImported(): Promise<void> {
    if (this.#keptOut.size === 0) return;
    const imported = await this.#db.rows<{ origin: string; doneBy: string }>(`
      SELECT DISTINCT printf('%016x', origin) AS origin, done_by AS doneBy FROM _etl.steps
      WHERE origin IS NOT NULL AND done_by IS NOT NULL AND done_by NOT IN (SELECT session_id FROM _etl.sessions)`);
    this.adopt(
      imported.flatMap(({ origin, doneBy }) => (this.#keptOut.has(doneBy) ? [[origin, doneBy, false, 0]] : [])),
    );
    await this.#flush();
  }

  /** All who hold the origins that `query` selects. */
  async #holders(query: string, parameters: Parameters): Promise<Map<string, StoredHolder[]>> {
    // A fork holds thousands of origins in the same way, so they share one row and one object.
    const rows = await this.#db.rows<StoredHolder & { origins: string }>(
      `SELECT session_id AS sessionId, inherited, created_ms AS createdAt, copy_of AS copyOf, withheld,
         ${ORIGINS} AS origins
       FROM ${HOLDINGS} holdings WHERE holdings.origin IN (${query}) GROUP BY ALL`,
      parameters,
    );
    const holders = new Map<string, StoredHolder[]>();
    for (const { origins, ...holder } of rows) {
      if (holder.withheld && !this.#keptOut.has(holder.sessionId)) continue;
      for (const origin of origins.split(' ')) {
        const rivals = holders.get(origin);
        if (rivals) rivals.push(holder);
        else holders.set(origin, [holder]);
      }
    }
    return holders;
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
