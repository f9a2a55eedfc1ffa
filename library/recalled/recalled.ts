import { type Filter, filterSql } from '../../query/filter.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { readTold } from './ledger.js';
import type { RecalledResult } from './results.js';

interface Known {
  readonly session_id: string;
  readonly title: string | null;
  readonly selected: boolean;
}

/** Titles come from the archive, so one that was forgotten is gone here too. */
export async function readRecalled(db: Database, path: string, filter: Filter, limit: number): Promise<RecalledResult> {
  const { sources, projects, branches, from, to } = filter;
  const { session, parameters } = await filterSql(db, { ...filter, sources: [] });
  const rows = await db.rows<Known>(`SELECT session_id, title, ${session} AS selected FROM _etl.sessions`, parameters);
  const known = new Map(rows.map((row) => [row.session_id, row]));
  const told = readTold(path).filter(({ at, source, session_id, cites }) => {
    if (at < (from ?? at) || at >= (to ?? Infinity) || (sources.length > 0 && !sources.includes(source))) return false;
    // A note cites only its listener's project, which places a session that is not archived yet.
    const placed = known.get(session_id ?? '') ?? (branches.length === 0 ? known.get(cites[0] ?? '') : undefined);
    return projects.length + branches.length === 0 || placed?.selected;
  });
  const notes = told
    .slice(-limit)
    .reverse()
    .map(({ at, cites, ...note }) => ({
      told_at: new Date(at).toISOString(),
      ...note,
      title: known.get(note.session_id ?? '')?.title ?? null,
      cites: cites.filter((id) => known.has(id)).map((id) => ({ session_id: id, title: known.get(id)?.title ?? null })),
    }));
  return { notes, total: told.length, total_bytes: told.reduce((sum, { bytes }) => sum + bytes, 0) };
}
