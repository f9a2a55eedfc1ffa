import { homedir } from 'node:os';
import {
  type InternalArchive,
  openWithoutUpgrade,
  type RestrictedArchive,
} from '../../library/archive/internal-archive.js';
import type { Settings } from '../../library/settings/settings.js';
import { below } from '../../pipeline/paths.js';
import { junie as agent } from '../../sources/junie/source.js';
import type { LiveSession } from './live-session.js';

/** The archive, narrowed to the live session's project and without that session. It stays open until the hook ends. */
export async function openProjectHistory(
  settings: Settings,
  live: LiveSession,
  signal: AbortSignal,
): Promise<RestrictedArchive> {
  const archive = await openWithoutUpgrade(settings);
  // A process cannot exit while a query runs.
  signal.addEventListener('abort', archive.interrupt);
  signal.throwIfAborted();
  return archive.restrictedTo({
    project: live.project,
    withoutProjects: [...settings.noRecall, ...(await otherProjects(archive, live.project))],
    withoutSessions: live.id === null ? [] : [`${agent.name}:${live.id}`],
  });
}

/** A project covers its subfolders, but those of the home folder are projects of their own. */
async function otherProjects(archive: InternalArchive, project: string): Promise<string[]> {
  if (below(project, homedir()) === null) return [];
  const rows = await archive.sql('SELECT DISTINCT project_dir FROM sessions WHERE project_dir IS NOT NULL');
  return rows.map(({ project_dir }) => String(project_dir)).filter((dir) => below(project, dir));
}
