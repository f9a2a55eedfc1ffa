import { planRun, wholeUnits } from '../../pipeline/plan.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { requireSource } from '../../sources/registry.js';
import { rootFlags } from '../settings/root-names.js';
import { discover, type Root, realRoot, rootNamer, unitsUnder } from '../settings/roots.js';
import type { Fault } from './fault.js';

export interface RootReport extends Root {
  /** What is read as one, such as a log or a session's folder. */
  readonly units: number;
  readonly bytes: number;
  /** Units that the next run will read. */
  readonly units_due: number;
  /** Sessions that the units held when they were last read. */
  readonly sessions: number;
  /** What its owner should know of the store, such as that the agent deletes old logs. */
  readonly notes: readonly string[];
}

/** Lists the roots as a run would, and opens no unit. Its `problems` are those met in listing them. */
export async function checkRoots(named: readonly Root[], records: readonly UnitRecord[]) {
  const discoveries = await discover(named);
  const due = new Set(planRun(discoveries, records, false).due.map((unit) => unit.path));
  const held = new Map(wholeUnits(records).map((record) => [record.path, record.sessionIds]));
  const report = new ReadReport();
  const roots = named.map((root): RootReport => {
    const folder = realRoot(root);
    const found = unitsUnder(root, discoveries);
    // The unit that stands for the root itself holds no session, only what went wrong in listing it.
    found.find((unit) => unit.path === folder)?.read(report);
    const units = found.filter((unit) => unit.path !== folder);
    return {
      ...root,
      units: units.length,
      bytes: units.reduce((sum, unit) => sum + unit.size, 0),
      units_due: units.filter((unit) => due.has(unit.path)).length,
      sessions: new Set(units.flatMap((unit) => held.get(unit.path) ?? [])).size,
      notes: (units.length > 0 && root.origin !== 'demo' && requireSource(root.source).notes?.(root.path)) || [],
    };
  });
  return { roots, problems: report.problems, faults: faultsOf(roots) };
}

function faultsOf(roots: readonly RootReport[]): Fault[] {
  // Most people use only some of the stores, so a default that is missing or empty is no fault.
  const faults = roots
    .filter(({ origin, units }) => origin !== 'default' && origin !== 'demo' && units === 0)
    .map((root): Fault => {
      const named = `${rootNamer(root)} names ${root.path}, which`;
      if (!root.exists) {
        const remedy = 'Mount its disk, or correct the path. What was loaded from it stays in the archive.';
        return { code: 'root-missing', problem: `${named} is not a folder.`, remedy };
      }
      const { rootIs, rootHolds } = requireSource(root.source);
      const remedy = `Check the path: it should be ${rootIs}. ${rootHolds ?? ''}`.trimEnd();
      return { code: 'root-empty', problem: `${named} holds no ${root.source} history.`, remedy };
    });
  if (faults.length === 0 && roots.every(({ units }) => units === 0)) {
    faults.push({
      code: 'no-history',
      problem: 'No root holds any history.',
      remedy: `Name other places with ${rootFlags(roots) || 'a root flag'}, or try: deja-etl run --demo`,
    });
  }
  return faults;
}
