import { homedir } from 'node:os';
import { isUpToDate } from '../../library/archive/up-to-date.js';
import type { Settings } from '../../library/settings/settings.js';
import { UserError } from '../../pipeline/errors.js';
import { below } from '../../pipeline/paths.js';
import { parseFilter } from '../../query/filter.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import type { LiveSession } from './live-session.js';
import type { Past } from './note.js';

/** The archive stays open until the hook's process ends. */
export async function openPast(settings: Settings, live: LiveSession, signal: AbortSignal): Promise<Past> {
  const archive = await openPublished(settings.db);
  // There is no time to upgrade a copy, as the commands do.
  if (!archive || !isUpToDate(archive.meta)) throw new UserError('the archive needs a `deja-etl run` of this release.');
  const { db } = archive;
  // A process cannot exit while a query runs.
  signal.addEventListener('abort', () => db.connection.interrupt());
  signal.throwIfAborted();
  const filter = {
    ...parseFilter({ project: live.project }),
    withoutProjects: [...settings.noRecall, ...(await otherProjects(db, live.project))],
    withoutSessions: live.id === null ? [] : [`junie:${live.id}`],
  };
  return { db, filter };
}

/** A project covers its subfolders, but those of the home folder are projects of their own. */
async function otherProjects(db: Database, project: string): Promise<string[]> {
  if (below(project, homedir()) === null) return [];
  const rows = await db.rows<{ dir: string }>(
    'SELECT DISTINCT project_dir AS dir FROM _etl.sessions WHERE project_dir IS NOT NULL',
  );
  return rows.map(({ dir }) => dir).filter((dir) => below(project, dir));
}
