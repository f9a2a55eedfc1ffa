import type { Privacy } from '../../../pipeline/merge/dedup.js';
import type { Session } from '../../../pipeline/model.js';
import type { ArchiveWriter, Exclusion, SessionChange, UnitOutcome } from '../../../pipeline/ports.js';
import { PRICES } from '../../../pipeline/prices.js';
import type { Redactor } from '../../../pipeline/secrets/redactor.js';
import { priceSession } from '../../../pipeline/stages/price.js';
import { redactSession } from '../../../pipeline/stages/redact.js';
import type { Database } from '../engine.js';
import { type Meta, writeMeta } from '../schema/meta.js';
import { Copies, type WithheldWork } from './copies.js';
import { settleDelegatedChats } from './delegated-chats.js';
import { ExclusionStore, excludeTwins } from './exclusions.js';
import { readWorktrees, settleProjects } from './projects.js';
import type { Changes } from './revised.js';
import type { SearchIndex } from './search-index.js';
import { SessionStore } from './session-store.js';
import { allSessions } from './stored-sessions.js';
import { deleteUnits, readUnits, saveUnits } from './units.js';

export interface WriterOptions extends Privacy {
  readonly runId: string;
  /** Whether an earlier release wrote the archive, so that sessions which do not change may need settling too. */
  readonly outdated: boolean;
}

export interface WriteResult {
  readonly changes: Changes;
  /** Archived sessions that turned out to belong to an excluded project. */
  readonly excludedButArchived: readonly string[];
  /** Whether any stored session changed, one that the views leave out included. */
  readonly changedSessions: boolean;
  /** Whether the snapshot now differs from the archive that it was copied from. */
  readonly differs: boolean;
  /** Whether text was taken out, whose bytes must leave the file too. */
  readonly erased: boolean;
}

interface Parts {
  readonly index: SearchIndex;
  readonly sessions: SessionStore;
  readonly copies: Copies;
  readonly exclusions: ExclusionStore;
}

/** The pipeline's port, over a snapshot. */
export class Writer implements ArchiveWriter {
  readonly #db: Database;
  readonly #options: WriterOptions;
  readonly #index: SearchIndex;
  readonly #sessions: SessionStore;
  readonly #copies: Copies;
  readonly #exclusions: ExclusionStore;
  readonly #units: UnitOutcome[] = [];
  #meta: Partial<Meta> = {};
  #redactedAgain = false;

  private constructor(db: Database, options: WriterOptions, { index, sessions, copies, exclusions }: Parts) {
    this.#db = db;
    this.#options = options;
    this.#index = index;
    this.#sessions = sessions;
    this.#copies = copies;
    this.#exclusions = exclusions;
  }

  static async open(db: Database, index: SearchIndex, options: WriterOptions): Promise<Writer> {
    for (const [folder, checkout] of await readWorktrees(db)) options.projects.remember(folder, checkout);
    const sessions = await SessionStore.open(db, index, options.runId);
    const exclusions = await ExclusionStore.open(db);
    const copies = await Copies.open(db, sessions, exclusions.reasons);
    return new Writer(db, options, { index, sessions, copies, exclusions });
  }

  load(ids: readonly string[]): Promise<Map<string, Session>> {
    return this.#sessions.load(ids);
  }

  async save(changes: readonly SessionChange[]): Promise<void> {
    await this.#sessions.save(await this.#copies.screen(changes));
  }

  saveUnit(outcome: UnitOutcome): void {
    this.#units.push(outcome);
  }

  /** Values for `_etl.meta`, which are written at the end. */
  saveMeta(values: Partial<Meta>): void {
    this.#meta = { ...this.#meta, ...values };
  }

  exclusionOf(sessionId: string): Exclusion | undefined {
    return this.#exclusions.reasons.get(sessionId);
  }

  keepOut(sessionId: string, reason: Exclusion, entries?: readonly string[]): void {
    this.#exclusions.add(sessionId, reason, entries);
  }

  admit(sessionId: string): void {
    this.#exclusions.reasons.delete(sessionId);
  }

  withhold(session: Session): void {
    this.#copies.withhold(session);
  }

  adoptWithheld(work: readonly WithheldWork[]): void {
    this.#copies.adopt(work);
  }

  /** Erases a source's sessions, and all memory of having read its units. */
  async eraseSource(source: string): Promise<void> {
    const units = (await readUnits(this.#db)).filter((unit) => unit.source === source);
    await deleteUnits(
      this.#db,
      units.map(({ id }) => id),
    );
    const sessions = await this.#db.rows<{ id: string }>(
      'SELECT session_id AS id FROM _etl.sessions WHERE source = $source',
      { source },
    );
    if (sessions.length > 0) await this.#sessions.erase(sessions.map(({ id }) => id));
  }

  /** Takes up a new `exclude` list. Every unit becomes due, also one whose root this run does not see. */
  async startExclusions(former: string | undefined, id: string): Promise<void> {
    await this.#db.run('UPDATE _etl.units SET fingerprint = NULL');
    const hashes = (list = ''): string[] => list.split(' ').filter(Boolean);
    this.#exclusions.changeList(hashes(former), hashes(id));
    this.saveMeta({ exclude_id: id });
  }

  /** Puts every archived row through these rules. Earlier versions of rows may hold what they find, so all is purged. */
  async redactAll(redactor: Redactor, signal?: AbortSignal): Promise<void> {
    this.saveMeta({ rules_id: redactor.rulesId });
    for await (const sessions of allSessions(this.#db)) {
      signal?.throwIfAborted();
      this.#redactedAgain = true;
      this.#index.invalidate();
      await this.save([...sessions.values()].map((before) => ({ before, after: redactSession(before, redactor) })));
    }
  }

  /** Estimates every archived call that logged no cost, at this release's prices. */
  async priceAll(signal?: AbortSignal): Promise<void> {
    this.saveMeta({ prices_date: PRICES.date });
    await this.#sessions.flush();
    const sessions = await this.#db.rows<{ id: string }>(
      `SELECT session_id AS id FROM _etl.sessions
       WHERE session_no IN (SELECT session_no FROM _etl.steps WHERE kind = 'usage' AND cost_usd IS NULL)`,
    );
    await this.#sessions.revise(
      sessions.map(({ id }) => id),
      (session) => {
        signal?.throwIfAborted();
        return priceSession(session);
      },
    );
  }

  /** Settles all that depends on the whole archive. */
  async finish(): Promise<WriteResult> {
    const { runId, outdated, projects, exclude } = this.#options;
    await this.#sessions.flush();
    await this.#eraseKeptOut();
    await this.#copies.settle();
    await settleDelegatedChats(this.#db, this.#sessions, runId, outdated || this.#sessions.erasedAny);
    this.#index.expectNoMore();
    await this.#sessions.checkKeys();
    const newMeta = Object.keys(this.#meta).length > 0;
    if (newMeta) await writeMeta(this.#db, this.#meta);
    const written = [
      await settleProjects(this.#db, projects, exclude, runId),
      await saveUnits(this.#db, this.#units),
      await this.#exclusions.save(),
    ];
    await this.#index.finish();
    const changedSessions = this.#sessions.changedAny;
    return {
      changes: await this.#sessions.changes(),
      excludedButArchived: this.#exclusions.newlyExcluded.filter((id) => this.#sessions.standing(id) === 'archived'),
      changedSessions,
      erased: this.#redactedAgain || this.#sessions.erasedAny,
      differs: [newMeta, changedSessions, ...written].includes(true),
    };
  }

  async close(): Promise<void> {
    await this.#index.close();
    this.#sessions.close();
  }

  /** A session can be stored before the unit that shows it to be excluded is read. One archived earlier stays. */
  async #eraseKeptOut(): Promise<void> {
    await excludeTwins(this.#db, this.#exclusions.reasons);
    const ids = [...this.#exclusions.reasons].flatMap(([id, reason]) => {
      const standing = this.#sessions.standing(id);
      return standing === 'new' || (standing === 'archived' && reason === 'forgotten') ? id : [];
    });
    if (ids.length === 0) return;
    await this.#copies.withholdStored(ids);
    await this.#sessions.erase(ids);
  }
}
