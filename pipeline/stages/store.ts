import { SessionFault } from '../errors.js';
import { MAX_WEIGHT, tooHeavy, weightOf } from '../memory.js';
import type { Privacy } from '../merge/admission.js';
import { type Delivery, deliveriesOf, mergeDeliveries } from '../merge/dedup.js';
import type { Entry } from '../model.js';
import type { ArchiveWriter, Reading, Stage } from '../ports.js';

/** A reading that has been saved, or refused. */
export interface Stored extends Pick<Reading, 'unit' | 'report'> {
  /** The sessions that it gave entries. */
  readonly held: readonly string[];
  /** Its new sessions that may belong to an excluded project. The unit must be read again. */
  readonly waiting: readonly string[];
}

// One query fetches the archived copies for a whole group. The bounds keep a group small beside the process.
const GROUP_WEIGHT = 1_000_000;
const GROUP_SESSIONS = 200;
/** A group grows up to this while it spares a session from being loaded and saved again. */
const MAX_GROUP_WEIGHT = MAX_WEIGHT / 8;

/** Merges readings into the archived sessions, and saves them. Only a failure of the archive itself is thrown. */
export function store(archive: ArchiveWriter, privacy: Privacy): Stage<Reading<Entry>, Stored> {
  return async function* (input) {
    const group = new Group(archive, privacy);
    for await (const reading of input) {
      if (group.endsBefore(reading)) yield* await group.save();
      group.add(reading);
      if (group.isFull) yield* await group.save();
    }
    yield* await group.save();
  };
}

/** The readings that wait until they are worth a round trip to the archive. */
class Group {
  readonly #archive: ArchiveWriter;
  readonly #privacy: Privacy;
  /** Of the sessions that this run has saved. */
  readonly #savedWeights = new Map<string, number>();
  /** Sessions that have no room for a further unit. */
  readonly #crowded = new Set<string>();
  readonly #readings: Reading<Entry>[] = [];
  readonly #ids = new Set<string>();
  #weight = 0;
  /** Of the saved sessions that the group adds to. */
  #revisited = 0;

  constructor(archive: ArchiveWriter, privacy: Privacy) {
    this.#archive = archive;
    this.#privacy = privacy;
  }

  get isFull(): boolean {
    return this.#weight >= MAX_GROUP_WEIGHT;
  }

  /**
   * Hundreds of units can feed one session. Those that come in a row stay together, and a session is saved again only
   * when as much has gathered as it weighs, so the work stays linear.
   */
  endsBefore({ sessions }: Reading<Entry>): boolean {
    const isEnough = this.#weight >= GROUP_WEIGHT || Math.max(this.#ids.size, this.#readings.length) >= GROUP_SESSIONS;
    return isEnough && this.#weight >= this.#revisited && !sessions.some(({ id }) => this.#ids.has(id));
  }

  add(reading: Reading<Entry>): void {
    const sessions = reading.sessions.splice(0);
    this.#readings.push({ ...reading, sessions });
    for (const session of sessions) {
      this.#weight += weightOf(session);
      if (!this.#ids.has(session.id)) this.#revisited += this.#savedWeights.get(session.id) ?? 0;
      this.#ids.add(session.id);
    }
  }

  save(): Promise<Stored[]> {
    this.#ids.clear();
    this.#weight = this.#revisited = 0;
    return this.#saveOrSplit(this.#readings.splice(0));
  }

  /** A fault leaves the sessions as they were, so halving the group finds the reading that has it. */
  async #saveOrSplit(readings: readonly Reading<Entry>[]): Promise<Stored[]> {
    const [first] = readings;
    if (!first) return [];
    try {
      const waiting = await this.#save(readings.filter(({ report }) => !report.refused));
      return readings.map((reading) => stored(reading, waiting));
    } catch (error) {
      if (!(error instanceof SessionFault)) throw error;
      if (readings.length === 1) {
        first.report.refuse(first.unit.path, error.cause);
        return [stored({ ...first, sessions: [] }, new Set())];
      }
    }
    const half = readings.length >> 1;
    return [...(await this.#saveOrSplit(readings.slice(0, half))), ...(await this.#saveOrSplit(readings.slice(half)))];
  }

  /** Returns the sessions that wait. */
  async #save(readings: readonly Reading<Entry>[]): Promise<ReadonlySet<string>> {
    const archive = this.#archive;
    const deliveries: Delivery[] = readings.flatMap(deliveriesOf);
    const ids = deliveries.map(({ session }) => session.id);
    if (readings.some((reading) => this.#joinsCrowded(reading)) || (await archive.weigh(ids)) > MAX_WEIGHT)
      throw new SessionFault(tooHeavy('its session'));
    const archived = await archive.load(ids);
    const { changes, waiting } = SessionFault.around(() =>
      mergeDeliveries(archive, archived, deliveries, this.#privacy),
    );
    for (const { after } of changes) {
      if (weightOf(after) <= MAX_WEIGHT) continue;
      if (readings.length === 1) this.#crowded.add(after.id);
      throw new SessionFault(tooHeavy('its session'));
    }
    await archive.save(changes);
    for (const { after } of changes) this.#savedWeights.set(after.id, weightOf(after));
    return waiting;
  }

  #joinsCrowded({ unit, sessions }: Reading<Entry>): boolean {
    return sessions.some(({ id }) => this.#crowded.has(id) && !unit.sessionIds.includes(id));
  }
}

function stored({ unit, report, sessions }: Reading<Entry>, waiting: ReadonlySet<string>): Stored {
  const held = sessions.flatMap(({ id, entries }) => (entries.length > 0 ? id : []));
  return { unit, report, held, waiting: sessions.flatMap(({ id }) => (waiting.has(id) ? id : [])) };
}
