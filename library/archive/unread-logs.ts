import { systemCode, UserError } from '../../pipeline/errors.js';
import { planRun, wasRefused } from '../../pipeline/plan.js';
import type { Unit } from '../../pipeline/ports.js';
import type { Published } from '../../sinks/duckdb/publish/published.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { readBarredIds, readUnits } from '../../sinks/duckdb/write/units.js';
import { discover, resolveRoots } from '../settings/roots.js';
import type { Settings } from '../settings/settings.js';

/** Whether a plain run would find something new to load. It lists the stores, and opens no log. */
export async function hasUnreadLogs({ db, meta }: Published, settings: Settings): Promise<boolean> {
  if (settings.demo || meta.demo === 'true') return false;
  try {
    const found = await discover(resolveRoots(settings, {}, listIn(meta.forgotten_sources)));
    const units = await readUnits(db);
    const { due } = planRun(found, units, false);
    if (due.length === 0) return false;
    const records = new Map(units.map((record) => [record.id, record]));
    const barred = new Set(await readBarredIds(db));
    // A run has turned these down, and would again.
    const isTurnedDown = ({ id, parts, sessionIds }: Unit): boolean => {
      const record = records.get(id);
      if (!record) return false;
      if (record.fingerprint === null) return true;
      if (parts) return false;
      return wasRefused(record) || (sessionIds.length > 0 && sessionIds.every((session) => barred.has(session)));
    };
    return !due.every(isTurnedDown);
  } catch (error) {
    // A bad root is for `run` and `doctor` to report. It must not change a reader's exit code.
    if (error instanceof UserError || systemCode(error)) return false;
    throw error;
  }
}
