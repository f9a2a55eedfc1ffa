import { join } from 'node:path';
import { makeSideFolder, sideFiles } from '../../sinks/duckdb/publish/side-files.js';

/** A file in which background runs keep their state. */
export function stateFile(archive: string, name: string): string {
  return join(sideFiles(archive).background, name);
}

export function makeStateFolder(archive: string): void {
  makeSideFolder(sideFiles(archive).background);
}
