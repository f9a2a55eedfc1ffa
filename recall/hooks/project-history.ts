import { homedir } from 'node:os';
import { Archive, type RestrictedArchive } from '../../library/archive/archive.js';
import { hiddenProjects } from '../../library/settings/privacy.js';
import type { Settings } from '../../library/settings/settings.js';
import { below } from '../../pipeline/paths/logged-paths.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';
import { junie as agent } from '../../sources/junie/source.js';

export interface ProjectHistory {
  /** Narrowed to the live session's project, and without that session. */
  readonly archive: RestrictedArchive;
  /** Gives live text the form that it has in the archive. */
  readonly redact: (text: string) => string;
}

/** The archive stays open until the hook ends. */
export async function openProjectHistory(
  settings: Settings,
  root: string,
  liveId: string | null,
  signal: AbortSignal,
): Promise<ProjectHistory> {
  const redactor = createRedactor(settings.redact);
  const whole = await Archive.open(settings, { inHaste: true });
  // A process cannot exit while a query runs.
  signal.addEventListener('abort', () => whole.interrupt());
  signal.throwIfAborted();
  const project = redactor.redact(root);
  const hidden = await whole.hiding(hiddenProjects(settings, redactor));
  const archive = whole.restrictedTo({
    ...hidden,
    project,
    withoutProjects: [...hidden.withoutProjects, ...(await otherProjects(whole, root, project))],
    withoutSessions: [...hidden.withoutSessions, ...(liveId === null ? [] : [`${agent.name}:${liveId}`])],
  });
  return { archive, redact: redactor.redact };
}

/** A project covers its subfolders, but those of the home folder are projects of their own. */
async function otherProjects(archive: Archive, root: string, storedRoot: string): Promise<string[]> {
  if (below(root, homedir()) === null) return [];
  const rows = await archive.sql(
    'SELECT DISTINCT unnest([project_dir, project_root]) AS dir FROM sessions WHERE project_dir IS NOT NULL',
  );
  return rows.map(({ dir }) => String(dir)).filter((dir) => below(storedRoot, dir));
}
