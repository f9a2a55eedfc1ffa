import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { hashOf } from '../../pipeline/hash.js';
import { realPath } from '../../pipeline/paths/real-path.js';
import { scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import { absolutePath, projectSelector } from '../../pipeline/paths/typed-paths.js';
import { sqlString } from '../../sinks/duckdb/engine.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import { withLock } from '../../sinks/duckdb/publish/lock.js';
import type { ExportResult } from '../../sinks/parquet/exported.js';
import { type ExportJob, writeExport } from '../../sinks/parquet/writer.js';
import { requireSource } from '../../sources/registry.js';
import { openExisting } from '../archive/existing.js';
import { openReader } from '../archive/reader.js';
import type { Settings } from '../settings/settings.js';

export type ExportOptions = Omit<ExportJob, 'name'>;

/** Writes the archive to a folder as Parquet. It only reads the archive, so it neither waits for a run nor stops one. */
export async function exportArchive(settings: Settings, options: ExportOptions): Promise<ExportResult> {
  if (options.folder === '') throw new UserError('The path of the export is empty.');
  for (const source of options.sources ?? []) requireSource(source);
  // Looked at first, so that a wrong path gets no lock file beside it.
  (await openExisting(settings.db)).close();
  const projects = options.projects?.map((project) => projectSelector(project));
  try {
    const folder = realPath(absolutePath(options.folder));
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new UserError(`Cannot export to ${folder}: it is not a folder.`);
    }
    // Beside the archive, since a lock in a synced folder would be copied about and hold nothing.
    const lock = `${settings.db}.export-${hashOf(folder).slice(0, 8)}`;
    const write = async (spill: string): Promise<ExportResult> => {
      // Opened under the lock, so that an older snapshot never overwrites a newer one.
      const archive = await openReader(settings.db, { fileAccess: true, viewsOnly: true });
      try {
        await archive.db.script(`SET temp_directory = ${sqlString(spill)}`);
        const name = settings.name ?? archive.meta.archive_name;
        return await writeExport(archive, { ...options, folder, name, projects });
      } finally {
        archive.close();
      }
    };
    // Beside the archive too, since the system's temporary folder may be held in memory.
    const scratch = scratchFolder(dirname(settings.db));
    const refusal = { subject: `The export to ${folder}`, lockWaitMs: 0 };
    return await withLock(lock, () => write(scratch.folder), refusal).finally(scratch.remove);
  } catch (error) {
    const outside = systemCode(error) !== undefined || isDuckDbError(error, 'bad-file', 'out-of-memory');
    throw outside ? new UserError(`Cannot export to ${options.folder}: ${messageOf(error)}`) : error;
  }
}
