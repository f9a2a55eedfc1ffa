import type { Database } from '../../sinks/duckdb/engine.js';
import type { Grouping } from './results.js';

/** The groupings by local time. DuckDB's weeks start on Monday. */
export const PERIODS: Partial<Record<Grouping, string>> = {
  day: "strftime(local_time, '%Y-%m-%d')",
  week: "strftime(date_trunc('week', local_time), '%Y-%m-%d')",
  month: "strftime(local_time, '%Y-%m')",
};

/**
 * The clock that `--since` and every printed time follow, which is Node's. DuckDB has the same one where `TZ` names a
 * zone. Where it is only an offset, such as `JST-9`, DuckDB falls back on UTC, so the offset is added here.
 * `localTime` is SQL for `occurred_at` on that clock, or on that of the zone that is `asked` for, if DuckDB knows it.
 */
export async function localClock(db: Database, asked?: string): Promise<{ zone: string; localTime: string }> {
  if (asked !== undefined && (await isZone(db, asked))) {
    return { zone: asked, localTime: `timezone('${asked}', occurred_at)` };
  }
  const now = new Date();
  const minutes = -now.getTimezoneOffset();
  const duckDb = await db.row<{ zone: string; seconds: number }>(
    "SELECT current_setting('TimeZone') AS zone, timezone($now::TIMESTAMPTZ) AS seconds",
    { now: now.toISOString() },
  );
  if (duckDb.seconds === minutes * 60) return { zone: duckDb.zone, localTime: 'occurred_at::TIMESTAMP' };
  return {
    zone: `UTC${minutes < 0 ? '' : '+'}${minutes / 60}`,
    localTime: `timezone('UTC', occurred_at) + to_minutes(${minutes})`,
  };
}

async function isZone(db: Database, name: string): Promise<boolean> {
  if (!/^[\w/+-]+$/.test(name)) return false;
  return db.rows(`SELECT timezone('${name}', now())::VARCHAR`).then(
    () => true,
    () => false,
  );
}
