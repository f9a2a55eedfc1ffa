import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative } from 'node:path';
import { hashOf } from './hash.js';
import { groupBy } from './lists.js';
import { MAX_WEIGHT } from './memory.js';
import type { Found, Part, Reader, Unit, UnitRecord } from './ports.js';

const REFUSED = 'refused:';

export interface Discovery {
  readonly source: Reader;
  readonly found: readonly Found[];
}

export interface Plan {
  readonly due: readonly Unit[];
  readonly unchanged: readonly UnitRecord[];
  /** Whether the units and parts that may be skipped hold a session. */
  readonly knowsHistory: boolean;
}

/** Compares what is on disk with what the archive remembers, and picks the units to read. */
export function planRun(discoveries: readonly Discovery[], remembered: readonly UnitRecord[], full: boolean): Plan {
  const records = remembered.filter((record) => wholeOf(record) === undefined);
  const byId = new Map(remembered.map((record) => [record.id, record]));
  const current = new Set<string>();
  const byPath = new Map(records.map((record) => [`${record.source} ${record.path}`, record]));
  const takeMoved = movedUnits(records, discoveries);
  const usedIds = new Set(records.map((record) => record.id));
  const seen = new Set<string>();
  const due: Unit[] = [];

  for (const { source, found } of discoveries) {
    for (const { root, path, name: given, state, size, file, read, parts } of found) {
      const place = `${source.name} ${path}`;
      if (seen.has(place)) continue;
      seen.add(place);
      const fingerprint = hashOf(source.readerVersion, state);
      const known = byPath.get(place);
      if (known && isCurrent(known, fingerprint) && !full) {
        current.add(known.id);
        continue;
      }
      const name = given ?? relative(root, path);
      const former = known ?? takeMoved(source.name, name);
      let id = former?.id ?? hashOf(place);
      // A unit that moved away from this path took the path's id with it.
      while (!former && usedIds.has(id)) id = hashOf(id);
      const sessionIds = former?.sessionIds ?? [];
      const unit: Unit = {
        id,
        source: source.name,
        path,
        name,
        fingerprint,
        sessionIds,
        size,
        file,
        read,
        readerVersion: source.readerVersion,
      };
      due.push(parts ? { ...unit, parts: (report) => dueParts(unit, parts(report), byId, full) } : unit);
    }
  }
  const skippable = new Set([...current, ...due.flatMap(({ id, parts }) => (parts ? id : []))]);
  const knowsHistory = remembered.some((one) => one.sessionIds.length > 0 && skippable.has(wholeOf(one) ?? one.id));
  return { due, unchanged: records.filter(({ id }) => current.has(id)), knowsHistory };
}

/** What is stored for a unit that was refused. It is not read again until it, the release or the heap has changed. */
export function refusedFingerprint(fingerprint: string): string {
  const { version } = createRequire(import.meta.url)('deja-etl/package.json');
  return `${REFUSED}${hashOf(fingerprint, version, MAX_WEIGHT)}`;
}

export function wasRefused({ fingerprint }: UnitRecord): boolean {
  return fingerprint?.startsWith(REFUSED) ?? false;
}

function isCurrent(record: UnitRecord, fingerprint: string): boolean {
  return record.fingerprint === (wasRefused(record) ? refusedFingerprint(fingerprint) : fingerprint);
}

/** A part has the path of its whole, and an id that starts with the whole's, so that it moves with it. */
async function* dueParts(
  whole: Unit,
  parts: AsyncIterable<Part>,
  records: ReadonlyMap<string, UnitRecord>,
  full: boolean,
): AsyncIterable<Unit> {
  for await (const { name, state, read } of parts) {
    const id = `${whole.id}/${hashOf(name)}`;
    const known = records.get(id);
    const fingerprint = hashOf(whole.readerVersion, state);
    if (known && isCurrent(known, fingerprint) && known.path === whole.path && !full) continue;
    yield { ...whole, id, name, fingerprint, sessionIds: known?.sessionIds ?? [], size: 0, file: undefined, read };
  }
}

/** The id of the unit that this one is a part of, if any. */
export function wholeOf({ id }: UnitRecord): string | undefined {
  return id.includes('/') ? id.slice(0, id.indexOf('/')) : undefined;
}

/** The units that discovery lists, each with the sessions of its parts. */
export function wholeUnits(records: readonly UnitRecord[]): UnitRecord[] {
  const parts = groupBy(records, wholeOf);
  return records
    .filter((record) => wholeOf(record) === undefined)
    .map((whole) => ({
      ...whole,
      sessionIds: [whole, ...(parts.get(whole.id) ?? [])].flatMap(({ sessionIds }) => sessionIds),
    }));
}

/**
 * A new path inherits the record of a unit of the same name that is gone from its old place. Without that, the old
 * path would count as a supplier for ever, and nothing could be marked as removed at the source.
 */
function movedUnits(
  records: readonly UnitRecord[],
  discoveries: readonly Discovery[],
): (source: string, name: string) => UnitRecord | undefined {
  const present = new Set(discoveries.flatMap(({ found }) => found.map((unit) => unit.path)));
  const absent = new Map<string, UnitRecord>();
  for (const record of records) if (!present.has(record.path)) absent.set(`${record.source} ${record.name}`, record);
  return (source, name) => {
    const record = absent.get(`${source} ${name}`);
    if (!record || existsSync(record.path)) return undefined;
    absent.delete(`${source} ${name}`);
    return record;
  };
}
