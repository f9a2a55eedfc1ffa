import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '../../../library/settings/settings.js';
import { type ExportOptions, exportArchive } from '../../../library/write/export.js';
import type { ExportResult } from '../../../sinks/parquet/exported.js';
import { withExport } from '../../../sinks/parquet/reader.js';
import type { World } from '../../support/world.js';

/** Exports in this process, to the world's `lake` unless told otherwise. */
export async function exportOf(world: World, options: Partial<ExportOptions> = {}): Promise<ExportResult> {
  const settings = await loadSettings({ db: world.db, config: world.config });
  return exportArchive(settings, { folder: world.path('lake'), ...options });
}

/** The values of each row, through the views of `--parquet`. */
export function lakeRows(folder: string, sql: string): Promise<unknown[][]> {
  return withExport(folder, async (db) => (await db.rows<object>(sql)).map(Object.values));
}

/** Each file, with a mark that changes when it is written or replaced. */
export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const stat = statSync(join(folder, name));
    return stat.isFile() ? [[name, `${stat.ino} ${stat.mtimeMs}`]] : [];
  });
  return Object.fromEntries(files);
}
