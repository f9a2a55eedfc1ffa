import { amongSessions } from '../among-sessions.js';
import { Database, sqlString } from '../engine.js';

/** All that a writer consults, but for the steps. */
const SMALL_TABLES = ['meta', 'sessions', 'barred', 'exclude_matches', 'withheld_work', 'worktrees'];

/** The archived sessions that share work with those which the run `$runId` has changed, or are their other halves. */
const KIN = `
  WITH changed AS (FROM _etl.sessions WHERE run_id = $runId)
  SELECT session_id AS id FROM archive._etl.sessions
  WHERE session_id IN (SELECT unnest([twin_id, forked_from]) FROM changed)
    OR twin_id IN (SELECT session_id FROM changed)
    OR native_id IN (SELECT agent_session_id FROM changed)
    OR agent_session_id IN (SELECT native_id FROM changed)
    OR session_no IN (SELECT session_no FROM archive._etl.steps WHERE origin IN (
      SELECT origin FROM _etl.steps SEMI JOIN changed USING (session_no)))`;

/** A writable copy of an archive, in memory. It has the steps of only those sessions that were borrowed. */
export class Excerpt {
  readonly db: Database;
  readonly #archive: string;
  readonly #borrowed = new Set<string>();

  private constructor(db: Database, archive: string) {
    this.db = db;
    this.#archive = archive;
  }

  /** The archive must have this release's tables. */
  static async of(archive: string): Promise<Excerpt> {
    // What it would spill is history. One thread leaves the others to the agent that is at work.
    const excerpt = new Excerpt(await Database.open(':memory:', { temp_directory: '', threads: '1' }), archive);
    const tables = SMALL_TABLES.map((table) => `INSERT INTO _etl.${table} FROM archive._etl.${table};`);
    try {
      await excerpt.withArchive(() =>
        excerpt.db.script(`COPY FROM DATABASE archive TO memory (SCHEMA); ${tables.join('')}`),
      );
      return excerpt;
    } catch (error) {
      excerpt.close();
      throw error;
    }
  }

  /** Sessions can be borrowed only during `work`, since Windows cannot replace a file that is open. */
  async withArchive<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.db.script(`ATTACH ${sqlString(this.#archive)} AS archive (TYPE duckdb, READ_ONLY)`);
    return work().finally(() => this.db.script('DETACH archive'));
  }

  /** Whether the session is here with all its steps. */
  holds(id: string): boolean {
    return this.#borrowed.has(id);
  }

  /** Copies what the archive has of these sessions. Returns those that were not borrowed before. */
  async borrow(ids: readonly string[]): Promise<string[]> {
    const lacking = [...new Set(ids)].filter((id) => !this.holds(id));
    if (lacking.length === 0) return [];
    await this.db.script(
      `INSERT INTO _etl.steps FROM archive._etl.steps WHERE ${await this.#numbered('archive', lacking)}`,
    );
    for (const id of lacking) this.#borrowed.add(id);
    return lacking;
  }

  /** Borrows all that is needed to settle the copies and chats of the sessions which this run has changed. */
  async borrowKin(runId: string): Promise<string[]> {
    return this.borrow((await this.db.rows<{ id: string }>(KIN, { runId })).map(({ id }) => id));
  }

  /** Writes an archive of these sessions, with the heads of those that they are linked to. It has an empty index. */
  async save(file: string, ids: readonly string[]): Promise<void> {
    const chosen = await this.#numbered('memory', ids);
    await this.db.script(
      `ATTACH ${sqlString(file)} AS saved
       (TYPE duckdb, STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 16384, RECOVERY_MODE 'no_wal_writes')`,
    );
    try {
      await this.db.script(`
        COPY FROM DATABASE memory TO saved (SCHEMA);
        INSERT INTO saved._etl.meta FROM _etl.meta;
        INSERT INTO saved._etl.units FROM _etl.units;
        INSERT INTO saved._etl.steps FROM _etl.steps WHERE ${chosen};
        INSERT INTO saved._etl.sessions WITH chosen AS (FROM _etl.sessions WHERE ${chosen})
          FROM _etl.sessions WHERE session_id IN (SELECT unnest([session_id, twin_id, forked_from]) FROM chosen)
            OR twin_id IN (SELECT session_id FROM chosen) OR forked_from IN (SELECT session_id FROM chosen);
        CHECKPOINT saved`);
    } finally {
      await this.db.script('DETACH saved');
    }
  }

  close(): void {
    this.db.close();
  }

  async #numbered(database: string, ids: readonly string[]): Promise<string> {
    const rows = await this.db.rows<{ no: number }>(
      `SELECT session_no AS no FROM ${database}._etl.sessions WHERE session_id IN (SELECT unnest($ids))`,
      { ids },
    );
    return amongSessions(rows.map(({ no }) => no));
  }
}
