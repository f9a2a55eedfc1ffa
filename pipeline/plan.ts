import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { hashOf } from './hash.js';
import type { Found, Reader, Unit, UnitRecord } from './ports.js';

export interface Discovery {
  readonly source: Reader;
  readonly found: readonly Found[];
}

export interface Plan {
  readonly due: readonly Unit[];
  readonly unchanged: readonly UnitRecord[];
}

/** Compares what is on disk with what the archive remembers, and picks the units to read. */
export function planRun(discoveries: readonly Discovery[], records: readonly UnitRecord[], full: boolean): Plan {
  const byPath = new Map(records.map((record) => [`${record.source} ${record.path}`, record]));
  const takeMoved = movedUnits(records, discoveries);
  const usedIds = new Set(records.map((record) => record.id));
  const seen = new Set<string>();
  const due: Unit[] = [];
  const unchanged: UnitRecord[] = [];

  for (const { source, found } of discoveries) {
    const rootsInDoubt = new Set(found.flatMap(({ root, indexUnread }) => (indexUnread ? root : [])));
    for (const { root, path, name: given, state, size, file, read } of found) {
      const place = `${source.name} ${path}`;
      if (seen.has(place)) continue;
      seen.add(place);
      const fingerprint = hashOf(source.readerVersion, state);
      const known = byPath.get(place);
      if (known?.fingerprint === fingerprint && !full) {
        unchanged.push(known);
        continue;
      }
      const name = given ?? relative(root, path);
      const former = known ?? takeMoved(source.name, name);
      let id = former?.id ?? hashOf(place);
      // A unit that moved away from this path took the path's id with it.
      while (!former && usedIds.has(id)) id = hashOf(id);
      const sessionIds = former?.sessionIds ?? [];
      due.push({
        id,
        source: source.name,
        path,
        name,
        fingerprint,
        sessionIds,
        size,
        file,
        read,
        indexUnread: rootsInDoubt.has(root),
        readerVersion: source.readerVersion,
      });
    }
  }
  return { due, unchanged };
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
