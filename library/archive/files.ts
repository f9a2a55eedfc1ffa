import { realPath } from '../../pipeline/paths/real-path.js';
import { sideFiles } from '../../sinks/duckdb/publish/side-files.js';

/** Whether a path, with links followed, is the archive or one of the files that are kept beside it. */
export function isFileOfArchive(path: string, archive: string): boolean {
  const own = [archive, realPath(archive)].flatMap((file) => [file, ...Object.values(sideFiles(file))]);
  return own.map((file) => realPath(file)).includes(realPath(path));
}
