import { isDeepStrictEqual } from 'node:util';
import { Exclusions } from '../../../pipeline/merge/exclusions.js';
import type { Session } from '../../../pipeline/model.js';
import type { ArchiveWriter, SessionChange, UnitOutcome } from '../../../pipeline/ports.js';
import type { Database } from '../engine.js';
import { type Meta, writeMeta } from '../schema/meta.js';
import { findAgentSessions } from './agent-sessions.js';
import { Copies } from './copies.js';
import { readExclusions, readTwins, saveExclusions } from './exclusions.js';
import { Projects, readWorktrees } from './projects.js';
import type { Changes, Revised } from './revised.js';
import type { SearchIndex } from './search-index.js';
import { SessionStore } from './session-store.js';
import { deleteUnits, readUnits, saveUnits } from './units.js';

export interface WriteResult {
  readonly changes: Changes & Pick<Revised, 'excluded_but_archived' | 'left_out'>;
  /** Whether any stored session changed, one that the views leave out included. */
  readonly changedSessions: boolean;
  /** Whether the sessions that are kept out changed. Their stores may not always tell why they are. */
  readonly newExclusions: boolean;
  /** Whether the snapshot now differs from the archive that it was copied from. */
  readonly differs: boolean;
  /** Whether text was taken out, whose bytes must leave the file too. */
  readonly erased: boolean;
}

/** The parts of a snapshot that a command changes. To the pipeline, it is the archive. */
export class Writer implements ArchiveWriter {
  readonly exclusions: Exclusions;
  readonly copies: Copies;
  readonly #storedExclusions: Exclusions;
  readonly #units: UnitOutcome[] = [];
  #meta: Partial<Meta> = {};

  private constructor(
    readonly db: Database,
    readonly index: SearchIndex,
    readonly sessions: SessionStore,
    readonly projects: Projects,
    exclusions: Exclusions,
  ) {
    this.#storedExclusions = exclusions;
    this.exclusions = new Exclusions(exclusions);
    this.copies = new Copies(db, sessions, this.exclusions.reasons);
  }

  /** The snapshot must have this release's tables. */
  static async open(db: Database, index: SearchIndex, runId: string): Promise<Writer> {
    const [exclusions, projects] = [await readExclusions(db), new Projects(db, runId, await readWorktrees(db))];
    return new Writer(db, index, await SessionStore.open(db, index, runId), projects, exclusions);
  }

  load(ids: readonly string[]): Promise<Map<string, Session>> {
    return this.sessions.load(ids);
  }

  weigh(ids: readonly string[]): Promise<number> {
    return this.sessions.weigh(ids);
  }

  async save(changes: readonly SessionChange[]): Promise<void> {
    await this.sessions.save(await this.copies.screen(await this.copies.foresee(changes)));
  }

  saveUnit(outcome: UnitOutcome): void {
    this.#units.push(outcome);
  }

  /** Values for `_etl.meta`, which are written at the end. */
  saveMeta(values: Partial<Meta>): void {
    this.#meta = { ...this.#meta, ...values };
  }

  withhold(session: Session): void {
    this.copies.withhold(session);
  }

  /** Sessions that were not yet kept out when the snapshot was taken. */
  get newlyKeptOut(): string[] {
    return [...this.exclusions.reasons.keys()].filter((id) => !this.#storedExclusions.reasons.has(id));
  }

  /** Erases a source's sessions, and all memory of having read its units. */
  async eraseSource(source: string): Promise<void> {
    const units = (await readUnits(this.db)).flatMap((unit) => (unit.source === source ? unit.id : []));
    await deleteUnits(this.db, units);
    const sessions = await this.db.rows<{ id: string }>(
      'SELECT session_id AS id FROM _etl.sessions WHERE source = $source',
      { source },
    );
    if (sessions.length > 0) await this.sessions.erase(sessions.map(({ id }) => id));
  }

  /** A session can be stored before the unit that shows it to be excluded is read. One archived earlier stays. */
  async eraseKeptOut(): Promise<void> {
    await findAgentSessions(this.db, this.sessions, this.exclusions);
    if (this.exclusions.reasons.size === 0) return;
    this.exclusions.spreadOver(await readTwins(this.db));
    const ids = [...this.exclusions.reasons].flatMap(([id, reason]) => {
      const standing = this.sessions.standing(id);
      return standing === 'new' || (standing === 'archived' && reason === 'forgotten') ? id : [];
    });
    if (ids.length === 0) return;
    await this.copies.withholdStored(ids);
    await this.sessions.erase(ids);
  }

  /** Writes what waited in memory. Call it when all is stored and derived. */
  async finish(): Promise<WriteResult> {
    await this.sessions.checkKeys();
    const newMeta = Object.keys(this.#meta).length > 0;
    if (newMeta) await writeMeta(this.db, this.#meta);
    const newExclusions = !isDeepStrictEqual(this.exclusions, this.#storedExclusions);
    if (newExclusions) await saveExclusions(this.db, this.exclusions);
    const newUnits = await saveUnits(this.db, this.#units);
    const { changedAny: changedSessions, erasedAny: erased } = this.sessions;
    const stillArchived = this.newlyKeptOut.filter((id) => this.sessions.standing(id) === 'archived');
    // A later unit may have told the project of one that was in doubt.
    const leftOut = this.exclusions.doubted.filter((id) => this.sessions.standing(id) === 'absent');
    return {
      changes: { ...(await this.sessions.changes()), excluded_but_archived: stillArchived, left_out: leftOut },
      changedSessions,
      newExclusions,
      differs: newMeta || newExclusions || newUnits || changedSessions || this.projects.changedAny,
      erased,
    };
  }

  async close(): Promise<void> {
    await this.index.close();
    this.sessions.close();
  }
}
