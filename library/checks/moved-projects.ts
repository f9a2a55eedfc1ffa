import { localPath } from '../../pipeline/paths/links.js';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import { projectFolders } from '../../query/health/contents.js';
import type { Published } from '../../sinks/duckdb/publish/published.js';
import { fileState } from '../../sources/io/files.js';
import { projectFinder } from '../settings/privacy.js';
import type { Settings } from '../settings/settings.js';

/** A project whose folder is not on this machine. That is no fault: it may have been deleted, or be on another one. */
export interface MissingFolder {
  readonly path: string;
  readonly sessions: number;
  /** A project of the same name whose folder is there. */
  readonly likely_path: string | null;
}

/** Those with a likely new place come first, and then the latest. A worktree is not listed, only its checkout. */
export async function missingFolders({ db, meta }: Published, settings: Settings): Promise<MissingFolder[]> {
  if (meta.demo === 'true') return [];
  // An alias takes effect with the next run, and needs no suggesting until then.
  const finder = projectFinder(settings);
  const folders = (await projectFolders(db)).filter(
    ({ path }) => canLookAt(path) && finder.projectIn(path).root === path,
  );
  const present = new Set(folders.filter(({ path }) => fileState(path).exists));
  const latestByName = new Map([...present].reverse().map(({ path }) => [lastSegment(path), path]));
  return folders
    .filter((folder) => !present.has(folder))
    .map((folder) => ({ ...folder, likely_path: latestByName.get(lastSegment(folder.path)) ?? null }))
    .sort((a, b) => Number(a.likely_path === null) - Number(b.likely_path === null));
}

/** A redacted path names nothing on the disk. */
function canLookAt(path: string): boolean {
  return localPath(path) !== undefined && !/\[redacted:/i.test(path);
}
