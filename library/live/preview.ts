import { randomUUID } from 'node:crypto';
import type { ArchiveWriter, Unit, UnitRecord } from '../../pipeline/ports.js';
import { loadUnits } from '../../pipeline/run.js';
import { Excerpt } from '../../sinks/duckdb/write/excerpt.js';
import type { SearchIndex } from '../../sinks/duckdb/write/search-index.js';
import { Writer } from '../../sinks/duckdb/write/writer.js';
import { FOR_READING, staleIn } from '../write/derivations.js';
import type { Basis } from './basis.js';

/** A session that the next run would change. */
export interface Previewed {
  readonly id: string;
  /** Differs after each change. */
  readonly revision: string;
  /** The time of its last entry, in epoch milliseconds. */
  readonly updatedAt: number | null;
}

/** Live sessions are not searched. */
const NO_INDEX: SearchIndex = {
  put: async () => {},
  take: async () => {},
  invalidate() {},
  noteErasure() {},
  restart: async () => false,
  finish: async () => {},
  settleVectors: async () => {},
  close: async () => {},
};

/**
 * What the next run would make of some units. The stages, the merge and the derivations are a run's own, so all its
 * rules hold. They work on an excerpt of the archive, which is never published.
 */
export class Preview {
  readonly #basis: Basis;
  readonly #excerpt: Excerpt;
  readonly #runIds: string[] = [];
  /** The units that were read, by id. */
  readonly read = new Map<string, UnitRecord>();

  private constructor(basis: Basis, excerpt: Excerpt) {
    this.#basis = basis;
    this.#excerpt = excerpt;
  }

  static async over(basis: Basis): Promise<Preview> {
    return new Preview(basis, await Excerpt.of(basis.settings.db));
  }

  /** Merges these units in. Returns the records of what it read, parts included. */
  load(units: readonly Unit[]): Promise<UnitRecord[]> {
    return this.#excerpt.withArchive(async () => {
      const writer = await Writer.open(this.#excerpt.db, NO_INDEX, randomUUID());
      this.#runIds.push(writer.sessions.runId);
      return this.#load(units, writer).finally(() => writer.close());
    });
  }

  /** The sessions that differ from their archived copies, latest first. None of them is kept out. */
  async sessions(): Promise<Previewed[]> {
    const changed = await this.#excerpt.db.rows<Previewed>(
      `SELECT session_id AS id, run_id AS revision, epoch_ms(updated_at) AS updatedAt
       FROM _etl.sessions ANTI JOIN _etl.barred USING (session_id)
       WHERE entry_count > 0 AND list_contains($runIds, run_id) ORDER BY list_position($runIds, run_id) DESC, updated_at DESC`,
      { runIds: this.#runIds },
    );
    return changed.filter(({ id }) => this.#excerpt.holds(id));
  }

  /** Writes these sessions to a file that opens as an archive. */
  save(file: string, sessions: readonly Previewed[]): Promise<void> {
    const ids = sessions.map(({ id }) => id);
    return this.#excerpt.save(file, ids);
  }

  close(): void {
    this.#excerpt.close();
  }

  async #load(units: readonly Unit[], writer: Writer): Promise<UnitRecord[]> {
    const { meta, derivations, privacy, redactor } = this.#basis;
    const { sessions } = writer;
    const records: UnitRecord[] = [];
    const borrowed: string[] = [];
    const borrow = async (ids: readonly string[]): Promise<readonly string[]> => {
      borrowed.push(...(await this.#excerpt.borrow(ids)));
      return ids;
    };
    const archive: ArchiveWriter = {
      exclusions: writer.exclusions,
      load: async (ids) => writer.load(await borrow(ids)),
      weigh: async (ids) => writer.weigh(await borrow(ids)),
      save: (changes) => writer.save(changes),
      withhold: (session) => writer.withhold(session),
      saveUnit(outcome) {
        records.push(outcome.record);
        writer.saveUnit(outcome);
      },
    };
    for (const [folder, checkout] of writer.projects.worktrees) privacy.projects.remember(folder, checkout);
    await loadUnits(units, archive, { ...privacy, redactor });
    await sessions.flush();
    if (sessions.changedAny) borrowed.push(...(await this.#excerpt.borrowKin(sessions.runId)));

    // The archive may be older than a pattern in the config file.
    const mends = staleIn(meta, derivations).flatMap(({ revise }) => revise ?? []);
    if (mends.length > 0) await sessions.revise(borrowed, (session) => mends.reduce((one, mend) => mend(one), session));
    // Never for all sessions, since most have no steps here.
    for (const { update } of derivations) await update?.(writer, false);
    for (const { key, version } of staleIn(meta, FOR_READING)) writer.saveMeta({ [key]: version });
    await writer.finish();
    for (const record of records) this.read.set(record.id, record);
    return records;
  }
}
