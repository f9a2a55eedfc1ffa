import type { Session } from '../../../pipeline/model.js';
import type { ArchiveWriter, Exclusion, SessionChange, UnitOutcome } from '../../../pipeline/ports.js';
import type { Redactor } from '../../../pipeline/secrets/redactor.js';
import { redactSession } from '../../../pipeline/stages/redact.js';
import type { Database } from '../engine.js';
import { type Meta, writeMeta } from '../schema/meta.js';
import { addExclusion, type Exclusions, excludeTwins, readExclusions, saveExclusions } from './exclusions.js';
import type { Changes } from './revised.js';
import type { SearchIndex } from './search-index.js';
import { SessionStore } from './session-store.js';
import { allSessions } from './stored-sessions.js';
import { saveUnits } from './units.js';

export interface Outcome {
  readonly changes: Changes;
  /** Whether any stored session changed, one that the views leave out included. */
  readonly changedSessions: boolean;
  /** Whether the snapshot now differs from the archive that it was copied from. */
  readonly differs: boolean;
  /** Whether text was taken out, whose bytes must leave the file too. */
  readonly erased: boolean;
}

// A delegated chat is hidden only while its agent's session is really here. That is settled last, so order is no matter.
const HIDE_TWINS = `
  UPDATE _etl.sessions SET hidden = NOT hidden, run_id = $runId
  WHERE hidden <> coalesce(twin_id IN (SELECT session_id FROM _etl.sessions WHERE entry_count > 0), false)`;

/** The pipeline's port, over a snapshot. */
export class Writer implements ArchiveWriter {
  readonly #db: Database;
  readonly #runId: string;
  readonly #index: SearchIndex;
  readonly #sessions: SessionStore;
  readonly #storedExclusions: Exclusions;
  readonly #exclusions: Exclusions;
  readonly #units: UnitOutcome[] = [];
  #meta: Partial<Meta> = {};
  #erased = false;

  private constructor(db: Database, runId: string, index: SearchIndex, sessions: SessionStore, exclusions: Exclusions) {
    this.#db = db;
    this.#runId = runId;
    this.#index = index;
    this.#sessions = sessions;
    this.#storedExclusions = exclusions;
    this.#exclusions = new Map(exclusions);
  }

  static async open(db: Database, index: SearchIndex, runId: string): Promise<Writer> {
    return new Writer(db, runId, index, await SessionStore.open(db, index, runId), await readExclusions(db));
  }

  load(ids: readonly string[]): Promise<Map<string, Session>> {
    return this.#sessions.load(ids);
  }

  save(changes: readonly SessionChange[]): Promise<void> {
    return this.#sessions.save(changes);
  }

  saveUnit(outcome: UnitOutcome): void {
    this.#units.push(outcome);
  }

  exclusionOf(sessionId: string): Exclusion | undefined {
    return this.#exclusions.get(sessionId);
  }

  keepOut(sessionId: string, reason: Exclusion): void {
    addExclusion(this.#exclusions, sessionId, reason);
  }

  /** Takes up a new `exclude` list. Every unit becomes due, also one whose root this run does not see. */
  async startExclusions(former: string | undefined, id: string): Promise<void> {
    await this.#db.run('UPDATE _etl.units SET fingerprint = NULL');
    // A list that only grew lifts no bar: the file that told a session's project may be gone, while its log remains.
    if (former && !former.split(' ').every((project) => id.includes(project))) {
      for (const [sessionId, reason] of this.#exclusions) if (reason === 'excluded') this.#exclusions.delete(sessionId);
    }
    this.#meta = { ...this.#meta, exclude_id: id };
  }

  /** Puts every archived row through these rules. Earlier versions of rows may hold what they find, so all is purged. */
  async redactAll(redactor: Redactor, signal?: AbortSignal): Promise<void> {
    this.#meta = { ...this.#meta, rules_id: redactor.rulesId };
    for await (const sessions of allSessions(this.#db)) {
      signal?.throwIfAborted();
      this.#markErased();
      await this.save([...sessions.values()].map((before) => ({ before, after: redactSession(before, redactor) })));
    }
  }

  /** Settles all that depends on the whole archive. */
  async finish(): Promise<Outcome> {
    this.#index.expectNoMore();
    await this.#sessions.flush();
    await this.#eraseBarred();
    await this.#db.run(HIDE_TWINS, { runId: this.#runId });
    await this.#sessions.checkKeys();
    const changes = await this.#sessions.changes();
    const newMeta = Object.keys(this.#meta).length > 0;
    if (newMeta) await writeMeta(this.#db, this.#meta);
    const written = [
      await saveUnits(this.#db, this.#units),
      await saveExclusions(this.#db, this.#exclusions, this.#storedExclusions),
    ];
    await this.#index.finish();
    const changedSessions = this.#sessions.changedAny;
    return {
      changes,
      changedSessions,
      erased: this.#erased,
      differs: [newMeta, changedSessions, ...written].includes(true),
    };
  }

  async close(): Promise<void> {
    await this.#index.close();
    this.#sessions.close();
  }

  /** A session can be stored before the unit that shows it to be excluded is read. One archived earlier stays. */
  async #eraseBarred(): Promise<void> {
    await excludeTwins(this.#db, this.#exclusions);
    const doomed = [...this.#exclusions].filter(([id, reason]) => {
      const standing = this.#sessions.standing(id);
      return standing === 'new' || (standing === 'archived' && reason === 'forgotten');
    });
    if (doomed.length === 0) return;
    await this.#sessions.erase(doomed.map(([id]) => id));
    this.#markErased();
  }

  #markErased(): void {
    this.#erased = true;
    this.#index.invalidate();
  }
}
