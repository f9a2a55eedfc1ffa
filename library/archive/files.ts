import { existsSync } from 'node:fs';
import { realPath } from '../../pipeline/paths/real-path.js';
import { sideFiles } from '../../sinks/duckdb/publish/side-files.js';

/** Whether a path, with links followed, is the archive or one of the files that are kept beside it. */
export function isFileOfArchive(path: string, archive: string): boolean {
  const own = [archive, realPath(archive)].flatMap((file) => [file, ...Object.values(sideFiles(file))]);
  return own.map((file) => realPath(file)).includes(realPath(path));
}

/** Whether a command is at work on the file that will replace the archive, or was killed at it. */
export function isBeingWritten(archive: string): boolean {
  return existsSync(sideFiles(archive).staging);
}
