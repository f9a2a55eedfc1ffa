import { type Entry, type Session, sizeOf } from '../model.js';
import type { ArchiveWriter, Reading, SessionChange, Stage } from '../ports.js';
import { admissionOf, type Privacy } from './admission.js';
import { mergeSession } from './merge.js';

/** A session as one supplier has it. */
export interface Delivery {
  readonly session: Session;
  /** The supplier, if it was read without damage. */
  readonly cleanUnit: string | null;
  /** The supplier may name the session's project next time. */
  readonly projectUnread?: boolean;
}

export interface Merged {
  readonly readings: readonly Reading<Entry>[];
  readonly changes: readonly SessionChange[];
  /** New sessions that may belong to an excluded project. Their units must be read again. */
  readonly waiting: ReadonlySet<string>;
}

// One query fetches the archived copies for a whole group. The bounds keep a group small beside the process.
const GROUP_CHARACTERS = 500_000;
const GROUP_SESSIONS = 200;

/** Merges readings into the archived sessions. The consumer must save each result before it asks for the next. */
export function dedup(archive: ArchiveWriter, privacy: Privacy): Stage<Reading<Entry>, Merged> {
  return async function* (input) {
    for await (const readings of inGroups(input, (reading) => reading.sessions)) {
      const deliveries = readings.flatMap(deliveriesOf);
      const archived = await archive.load(deliveries.map(({ session }) => session.id));
      yield { readings, ...mergeDeliveries(archive, archived, deliveries, privacy) };
    }
  };
}

/** Gathers items until their sessions are worth a round trip to the archive. */
async function* inGroups<T>(input: AsyncIterable<T>, sessionsOf: (item: T) => readonly Session[]): AsyncIterable<T[]> {
  let group: T[] = [];
  let characters = 0;
  let sessions = 0;
  for await (const item of input) {
    group.push(item);
    for (const session of sessionsOf(item)) for (const entry of session.entries) characters += sizeOf(entry);
    sessions += Math.max(1, sessionsOf(item).length);
    if (characters < GROUP_CHARACTERS && sessions < GROUP_SESSIONS) continue;
    yield group;
    [group, characters, sessions] = [[], 0, 0];
  }
  if (group.length > 0) yield group;
}

function deliveriesOf({ unit, sessions, report }: Reading<Entry>): Delivery[] {
  const cleanUnit = report.problems.length === 0 ? unit.id : null;
  // A session that the unit no longer holds is delivered empty, which marks its entries.
  const held = new Set(sessions.map((session) => session.id));
  const gone = unit.sessionIds.filter((id) => !held.has(id)).map((id): Session => ({ id, facts: {}, entries: [] }));
  const projectUnread = report.projectUnread || cleanUnit === null;
  return [...sessions, ...gone].map((session) => ({ session, cleanUnit, projectUnread }));
}

/** The changes that these deliveries make. Sessions that were forgotten or are excluded make none. */
export function mergeDeliveries(
  archive: Pick<ArchiveWriter, 'exclusions' | 'withhold'>,
  archived: ReadonlyMap<string, Session>,
  deliveries: readonly Delivery[],
  privacy: Privacy,
): Omit<Merged, 'readings'> {
  const merged = new Map<string, Session>();
  for (const { session, cleanUnit } of deliveries) {
    merged.set(session.id, mergeSession(merged.get(session.id) ?? archived.get(session.id), session, cleanUnit));
  }
  const inDoubt = new Set(deliveries.flatMap(({ session, projectUnread }) => (projectUnread ? session.id : [])));

  const changes: SessionChange[] = [];
  const waiting = new Set<string>();
  for (const after of merged.values()) {
    const before = archived.get(after.id);
    const candidate = { session: after, isArchived: before !== undefined, projectUnread: inDoubt.has(after.id) };
    const admission = admissionOf(candidate, privacy, archive.exclusions.reasons);
    // A chat without entries still tells whose other half it is, and a session can lose its last entries as repeats.
    const isEmpty = after.entries.length === 0 && !after.facts.twin && !before?.entries.length;
    if (admission.verdict === 'refuse') {
      if (admission.inDoubt && !archive.exclusions.reasons.has(after.id)) archive.exclusions.noteDoubt(after.id);
      for (const id of admission.ids) archive.exclusions.add(id, admission.reason, admission.entries);
      archive.withhold(after);
      if (admission.reason === 'excluded' && before) changes.push({ before, after: withProjectOnly(before, after) });
    } else if (admission.verdict === 'hold') {
      if (isEmpty) continue;
      if (admission.waits) waiting.add(after.id);
      else archive.exclusions.noteDoubt(after.id);
    } else if (!isEmpty) {
      archive.exclusions.reasons.delete(after.id);
      changes.push({ before, after });
    }
  }
  return { changes, waiting };
}

/** A session that was archived before it was excluded takes no more text, but `forget` must find it and its twin. */
function withProjectOnly(before: Session, after: Session): Session {
  const { title: _, ...facts } = after.facts;
  return { ...before, facts: { ...before.facts, ...facts } };
}
