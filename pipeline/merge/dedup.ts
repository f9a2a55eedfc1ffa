import { groupBy } from '../lists.js';
import type { Entry, Session } from '../model.js';
import type { ArchiveWriter, Reading, SessionChange } from '../ports.js';
import { admissionOf, type Privacy } from './admission.js';
import { mergeTogether, type Supply } from './together.js';

export interface Delivery extends Supply {
  /** The supplier may name the session's project next time. */
  readonly projectUnread?: boolean;
}

export interface Merged {
  readonly changes: readonly SessionChange[];
  /** New sessions that may belong to an excluded project. Their units must be read again. */
  readonly waiting: ReadonlySet<string>;
}

export function deliveriesOf({ unit, sessions, report }: Reading<Entry>): Delivery[] {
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
): Merged {
  const bySession = groupBy(deliveries, ({ session }) => session.id);
  const merged = new Map([...bySession].map(([id, supplies]) => [id, mergeTogether(archived.get(id), supplies)]));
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
