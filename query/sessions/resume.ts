import type { Database } from '../../sinks/duckdb/engine.js';
import type { TranscriptSession } from './results.js';
import { resolveSessionId } from './session-id.js';
import { describeSession } from './transcript.js';

export interface Resumable {
  readonly session: TranscriptSession;
  /** The Junie session to reopen: this one, or the one that a chat was handed to. Null if there is none. */
  readonly junie: TranscriptSession | null;
  /** The folders that its log was read from. */
  readonly logs: readonly string[];
}

export async function findResumable(db: Database, id: string): Promise<Resumable> {
  const session = await describeSession(db, await resolveSessionId(db, id));
  const own = session.twin_id === null ? session : await describeSession(db, session.twin_id);
  if (own.source !== 'junie') return { session, junie: null, logs: [] };
  const units = await db.rows<{ path: string }>(
    `SELECT path FROM _etl.units WHERE source = 'junie' AND list_contains(session_ids::JSON::VARCHAR[], $id)`,
    { id: own.session_id },
  );
  const junie = { ...own, project_dir: own.project_dir ?? session.project_dir };
  return { session, junie, logs: units.map(({ path }) => path) };
}
