import type { Database } from '../../sinks/duckdb/engine.js';
import { describeSession } from '../transcript/selection.js';
import type { TranscriptSession } from './results.js';
import { resolveSessionId } from './session-id.js';

export interface Resumable {
  readonly session: TranscriptSession;
  /** The session to reopen: this one, or the one that a chat was handed to. */
  readonly target: TranscriptSession;
  /** The paths that the target was read from. */
  readonly units: readonly string[];
}

export async function findResumable(db: Database, id: string): Promise<Resumable> {
  const session = await describeSession(db, await resolveSessionId(db, id));
  const own = session.twin_id === null ? session : await describeSession(db, session.twin_id);
  const units = await db.rows<{ path: string }>(
    'SELECT path FROM _etl.units WHERE source = $source AND list_contains(session_ids::JSON::VARCHAR[], $id) ORDER BY path',
    { source: own.source, id: own.session_id },
  );
  const target = { ...own, project_dir: own.project_dir ?? session.project_dir };
  return { session, target, units: units.map(({ path }) => path) };
}
