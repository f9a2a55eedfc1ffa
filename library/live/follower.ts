import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../pipeline/errors.js';
import { hashOf } from '../../pipeline/hash.js';
import { scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import { type Discovery, planRun } from '../../pipeline/plan.js';
import type { Unit } from '../../pipeline/ports.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { hasCurrentSchema } from '../../sinks/duckdb/schema/upgrade.js';
import { fileState, tracing } from '../../sources/io/files.js';
import { loadedRoots } from '../background/loaded-roots.js';
import { discover, type Root, realRoot, resolveRoots } from '../settings/roots.js';
import type { Settings, SettingsOptions } from '../settings/settings.js';
import { isCurrent } from '../write/derivations.js';
import { lostConfig } from '../write/run.js';
import { type Basis, readBasis, stampOf } from './basis.js';
import type { LogWatch } from './log-watch.js';
import { Preview, type Previewed } from './preview.js';
import { ACTIVE_MS, type LiveReport } from './report.js';

/** Of a backlog, only the latest units are previewed. The others wait for a run, or for their next change. */
const MOST_UNITS = 20;
const MOST_SESSIONS = 50;
/** A unit is read whole at each change, so a larger one would hold up all the others. Runs keep it current. */
const MOST_UNIT_BYTES = 256 * 2 ** 20;

/** Compares the stores with the archive, and previews what is new. */
export class Follower {
  readonly #options: SettingsOptions;
  readonly #paths: Settings;
  readonly #watch: LogWatch;
  #stamp = '';
  #failed = false;
  #basis: Basis | null = null;
  #preview: Preview | undefined;
  #sessions: readonly Previewed[] = [];
  #file: string | null = null;
  #scratch: string | undefined;
  #files = 0;
  /** Units, each with its fingerprint, that this basis has read or passed over. */
  readonly #settled = new Set<string>();
  /** The fingerprint with which each unit was last read, under any basis. */
  readonly #fingerprints = new Map<string, string | null>();
  /** When each session was last seen to grow. Not every store has times. */
  readonly #grewAt = new Map<string, number>();
  /** What the last listing took. */
  listingMs = 0;

  /** `settings` are those that the viewer started with: their archive stays, whatever the config file comes to say. */
  constructor(options: SettingsOptions, settings: Settings, watch: LogWatch) {
    this.#options = { ...options, db: settings.db };
    this.#paths = settings;
    this.#watch = watch;
  }

  /** Whether the archive or the config file has changed since the last look. */
  get isOutdated(): boolean {
    return stampOf(this.#paths) !== this.#stamp;
  }

  /** `changedAt` is when a log was last heard to change. Without `previews`, no log is opened. */
  async look(changedAt: number, previews: boolean): Promise<LiveReport> {
    try {
      // The cause of a failure may pass, as another program's lock does.
      if (this.isOutdated || this.#failed) await this.#startOver();
      const basis = this.#basis;
      const roots = basis ? rootsOf(basis) : [];
      const found = await this.#list(roots);
      if (!basis) return this.#report();
      const lost = lostConfig(basis.settings, basis.meta, 'the viewer');
      if (lost) return this.#report(null, `${lost} If yours is elsewhere, start the viewer with --config.`);
      const { due } = planRun(found, basis.units, false);
      const versions = isCurrent(basis.meta, basis.derivations) ? [] : basis.derivations.map(({ version }) => version);
      const work = [...versions, ...due.map(keyOf)];
      let fault: string | null = null;
      try {
        // A run comes first for an archive of an earlier release.
        if (previews && hasCurrentSchema(basis.meta)) await this.#previewNew(basis, found, changedAt);
      } catch (error) {
        // Runs go on, and the units are tried again when they change.
        this.#dropPreview();
        fault = messageOf(error);
      }
      return this.#report(roots.length > 0 && work.length > 0 ? hashOf(work.join()) : null, fault);
    } catch (error) {
      this.#forget();
      this.#failed = true;
      return this.#report(null, messageOf(error));
    }
  }

  async #startOver(): Promise<void> {
    this.#forget();
    this.#failed = false;
    // Taken first, so that a change during the reading is not missed.
    this.#stamp = stampOf(this.#paths);
    this.#basis = await readBasis(this.#options);
  }

  #forget(): void {
    this.#dropPreview();
    this.#basis = null;
    this.#settled.clear();
  }

  #dropPreview(): void {
    this.#preview?.close();
    [this.#preview, this.#sessions, this.#file] = [undefined, [], null];
  }

  async #list(roots: readonly Root[], isFirst = true): Promise<Discovery[]> {
    const began = performance.now();
    const { result, lookedAt } = await tracing(() => discover(roots));
    const mayHaveMissed = this.#watch.cover(roots.map(realRoot), lookedAt);
    this.listingMs = performance.now() - began;
    return mayHaveMissed && isFirst ? this.#list(roots, false) : result;
  }

  async #previewNew(basis: Basis, found: readonly Discovery[], changedAt: number): Promise<void> {
    const read = this.#preview?.read;
    const records = [...basis.units.filter(({ id }) => !read?.has(id)), ...(read?.values() ?? [])];
    const due = planRun(found, records, false).due.filter((unit) => !this.#settled.has(keyOf(unit)));
    for (const unit of due) this.#settled.add(keyOf(unit));
    const units = latestOf(due);
    if (units.length === 0) return;
    this.#preview ??= await Preview.over(basis);
    const loaded = await this.#preview.load(units);
    const sessions = (await this.#preview.sessions()).slice(0, MOST_SESSIONS);
    const former = new Set(this.#sessions.map(({ id, revision }) => id + revision));
    const changed = new Set(sessions.flatMap(({ id, revision }) => (former.has(id + revision) ? [] : id)));
    for (const { id, fingerprint, sessionIds } of loaded) {
      // A store that could not be opened just then is tried at the next look.
      if (fingerprint === null) for (const unit of units) if (unit.id === id) this.#settled.delete(keyOf(unit));
      if (this.#fingerprints.get(id) === fingerprint) continue;
      this.#fingerprints.set(id, fingerprint);
      for (const session of sessionIds) if (changed.has(session)) this.#grewAt.set(session, changedAt);
    }
    if (changed.size === 0 && sessions.length === this.#sessions.length) return;
    this.#sessions = sessions;
    this.#file = sessions.length > 0 ? this.#nextFile() : null;
    if (this.#file) await this.#preview.save(this.#file, sessions);
  }

  #nextFile(): string {
    // Runs clear a scratch folder that has lain unused for hours.
    if (!this.#scratch || !existsSync(this.#scratch)) this.#scratch = scratchFolder().folder;
    return join(this.#scratch, `live-${++this.#files}.duckdb`);
  }

  #report(due: string | null = null, fault: string | null = null): LiveReport {
    const now = Date.now();
    const previewed = this.#sessions.map(({ id, updatedAt }): [string, number] => [id, updatedAt ?? 0]);
    const activeAt: Record<string, number> = {};
    for (const [id, updatedAt] of [...(this.#basis?.updatedAt ?? []), ...previewed]) {
      // A time well ahead of ours comes from a wrong clock.
      const at = Math.max(updatedAt < now + ACTIVE_MS ? updatedAt : 0, this.#grewAt.get(id) ?? 0);
      if (now - at < ACTIVE_MS) activeAt[id] = at;
    }
    const revisions = Object.fromEntries(this.#sessions.map(({ id, revision }) => [id, revision]));
    return { stamp: this.#stamp, file: this.#file, revisions, activeAt, due, fault };
  }
}

/** Asked at each look, since a disk can come and go. */
function rootsOf({ settings, units, meta }: Basis): Root[] {
  const loaded = loadedRoots(settings, units, listIn(meta.forgotten_sources));
  return loaded ? resolveRoots(settings, loaded) : [];
}

function keyOf({ id, fingerprint }: Unit): string {
  return `${id} ${fingerprint}`;
}

/** The units that were written last, in reading order. Only the changed parts of a database are read, whatever its size. */
function latestOf(due: readonly Unit[]): Unit[] {
  const logs = due.filter(({ parts, size }) => !parts && size <= MOST_UNIT_BYTES);
  const dated = logs.map((unit) => ({ unit, at: writtenAt(unit) })).sort((a, b) => b.at - a.at);
  const latest = new Set(dated.slice(0, MOST_UNITS).map(({ unit }) => unit));
  return due.filter((unit) => unit.parts || latest.has(unit));
}

function writtenAt({ file, path }: Unit): number {
  return fileState(file ?? path).modifiedAt;
}
