import type { Problem } from '../../pipeline/model.js';
import { planRun } from '../../pipeline/plan.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { discover, type Root, realRoot, rootNamer } from '../settings/roots.js';
import type { Fault } from './fault.js';

export interface RootReport extends Root {
  /** Session folders, workspace files and task logs. */
  readonly units: number;
  readonly bytes: number;
  /** Units that the next run will read. */
  readonly units_due: number;
  /** Sessions that the units held when they were last read. */
  readonly sessions: number;
}

export interface RootsCheck {
  readonly roots: RootReport[];
  /** Met in listing the roots, now. */
  readonly problems: Problem[];
  readonly faults: Fault[];
}

/** Lists the roots as a run would, and opens no unit. */
export async function checkRoots(named: readonly Root[], records: readonly UnitRecord[]): Promise<RootsCheck> {
  const discoveries = await discover(named);
  const due = new Set(planRun(discoveries, records, false).due.map((unit) => unit.path));
  const held = new Map(records.map((record) => [record.path, record.sessionIds]));
  const report = new ReadReport();
  const roots = named.map((root): RootReport => {
    const folder = realRoot(root);
    const found = discoveries
      .flatMap(({ source, found }) => (source.name === root.source ? found : []))
      .filter((unit) => unit.root === folder);
    // The unit that stands for the root itself holds no session, only what went wrong in listing it.
    found.find((unit) => unit.path === folder)?.read(report);
    const units = found.filter((unit) => unit.path !== folder);
    return {
      ...root,
      units: units.length,
      bytes: units.reduce((sum, unit) => sum + unit.size, 0),
      units_due: units.filter((unit) => due.has(unit.path)).length,
      sessions: new Set(units.flatMap((unit) => held.get(unit.path) ?? [])).size,
    };
  });
  return { roots, problems: report.problems, faults: faultsOf(roots) };
}

function faultsOf(roots: readonly RootReport[]): Fault[] {
  // Most people use only one of the stores, so a default that is missing or empty is no fault.
  const faults = roots
    .filter(({ origin, units }) => origin !== 'default' && origin !== 'demo' && units === 0)
    .map((root): Fault => {
      const named = `${rootNamer(root)} names ${root.path}, which`;
      if (!root.exists) {
        const remedy = 'Mount its disk, or correct the path. What was loaded from it stays in the archive.';
        return { code: 'root-missing', problem: `${named} is not a folder.`, remedy };
      }
      const remedy = "A root is Junie's sessions folder, or the folder above those of the IDEs. Check the path.";
      return { code: 'root-empty', problem: `${named} holds no ${root.source} history.`, remedy };
    });
  if (faults.length === 0 && roots.every(({ units }) => units === 0)) {
    faults.push({
      code: 'no-history',
      problem: 'No root holds any history.',
      remedy: 'Name other places with --junie-root and --jetbrains-root, or try: deja-etl run --demo',
    });
  }
  return faults;
}
