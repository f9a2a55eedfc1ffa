import { type Entry, type Session, sizeOf } from '../model.js';
import type { ArchiveWriter, Exclusion, Reading, SessionChange, Stage } from '../ports.js';
import { inProjects, projectOf } from '../projects.js';
import { mergeSession } from './merge.js';

/** A session as one supplier has it. */
export interface Delivery {
  readonly session: Session;
  /** The supplier, if it was read without damage. */
  readonly cleanUnit: string | null;
}

export interface Merged {
  readonly readings: readonly Reading<Entry>[];
  readonly changes: readonly SessionChange[];
}

// One query fetches the archived copies for a whole group. The bounds keep a group small beside the process.
const GROUP_CHARACTERS = 2_000_000;
const GROUP_SESSIONS = 200;

/** Merges readings into the archived sessions. The consumer must save each result before it asks for the next. */
export function dedup(archive: ArchiveWriter, exclude: readonly string[]): Stage<Reading<Entry>, Merged> {
  return async function* (input) {
    for await (const readings of grouped(input, (reading) => reading.sessions)) {
      const deliveries = readings.flatMap(deliveriesOf);
      const archived = await archive.load(deliveries.map(({ session }) => session.id));
      yield { readings, changes: mergeDeliveries(archive, archived, deliveries, exclude) };
    }
  };
}

/** Gathers items until their sessions are worth a round trip to the archive. */
async function* grouped<T>(input: AsyncIterable<T>, sessionsOf: (item: T) => readonly Session[]): AsyncIterable<T[]> {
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
  return [...sessions, ...gone].map((session) => ({ session, cleanUnit }));
}

/** The changes that these deliveries make. Sessions that were forgotten or are excluded make none. */
export function mergeDeliveries(
  archive: Pick<ArchiveWriter, 'keepOut' | 'exclusionOf'>,
  archived: ReadonlyMap<string, Session>,
  deliveries: readonly Delivery[],
  exclude: readonly string[],
): SessionChange[] {
  const merged = new Map<string, Session>();
  for (const { session, cleanUnit } of deliveries) {
    merged.set(session.id, mergeSession(merged.get(session.id) ?? archived.get(session.id), session, cleanUnit));
  }

  const changes: SessionChange[] = [];
  for (const after of merged.values()) {
    const twin = after.facts.twin?.value;
    const pair = twin === undefined ? [after.id] : [after.id, twin];
    const bar =
      strongest(pair.map((id) => archive.exclusionOf(id))) ??
      (inProjects(projectOf(after.facts), exclude) ? 'excluded' : undefined);
    const before = archived.get(after.id);
    if (bar) for (const id of pair) archive.keepOut(id, bar);
    else if (after.entries.length > 0 || twin !== undefined) changes.push({ before, after });
    // Archived before its project was known. It takes no more text, but `forget` must find it by project, and its twin.
    if (bar === 'excluded' && before) {
      const { title: _, ...facts } = after.facts;
      changes.push({ before, after: { ...before, facts: { ...before.facts, ...facts } } });
    }
  }
  return changes;
}

function strongest(bars: readonly (Exclusion | undefined)[]): Exclusion | undefined {
  return bars.includes('forgotten') ? 'forgotten' : bars.find((bar) => bar !== undefined);
}
