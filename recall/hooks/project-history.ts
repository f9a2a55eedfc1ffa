import { homedir } from 'node:os';
import type { Archive, RestrictedArchive } from '../../library/archive/archive.js';
import { openSoon } from '../../library/archive/on-demand.js';
import { hiddenProjects } from '../../library/settings/privacy.js';
import type { Settings } from '../../library/settings/settings.js';
import { below } from '../../pipeline/paths/logged-paths.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';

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
  own: readonly string[],
  signal: AbortSignal,
): Promise<ProjectHistory> {
  const redactor = createRedactor(settings.redact);
  // Without the models' folder, no hook can load the model.
  const whole = await openSoon({ db: settings.db, name: settings.name }, { inHaste: true });
  // A process cannot exit while a query runs.
  signal.addEventListener('abort', () => whole.interrupt());
  signal.throwIfAborted();
  const project = redactor.redact(root);
  const hidden = await whole.hiding(hiddenProjects(settings, redactor));
  const archive = whole.restrictedTo({
    ...hidden,
    project,
    withoutProjects: [...hidden.withoutProjects, ...(await otherProjects(whole, root, project))],
    withoutSessions: [...hidden.withoutSessions, ...(await withOrigins(whole, own))],
  });
  return { archive, redact: redactor.redact };
}

/** These sessions, those that they were forked or resumed from, and the chats that were handed to any of them. */
async function withOrigins(archive: Archive, own: readonly string[]): Promise<string[]> {
  if (own.length === 0) return [];
  const links = await archive.sql(
    `SELECT session_id, forked_from, agent_session_id FROM sessions
    WHERE forked_from IS NOT NULL OR agent_session_id IS NOT NULL`,
  );
  const parents = new Map(links.map(({ session_id, forked_from }) => [session_id, forked_from]));
  const ids = new Set(own);
  for (const id of ids) {
    const parent = parents.get(id);
    if (typeof parent === 'string') ids.add(parent);
  }
  const natives = new Set<unknown>([...ids].map((id) => id.slice(id.indexOf(':') + 1)));
  const chats = links.filter(({ agent_session_id }) => natives.has(agent_session_id));
  return [...ids, ...chats.map(({ session_id }) => String(session_id))];
}

/** A project covers its subfolders, but those of the home folder are projects of their own. */
async function otherProjects(archive: Archive, root: string, storedRoot: string): Promise<string[]> {
  if (below(root, homedir()) === null) return [];
  const rows = await archive.sql(
    'SELECT DISTINCT unnest([project_dir, project_root]) AS dir FROM sessions WHERE project_dir IS NOT NULL',
  );
  return rows.map(({ dir }) => String(dir)).filter((dir) => below(storedRoot, dir));
}
