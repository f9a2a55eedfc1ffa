import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '../../../library/settings/settings.js';
import { type ExportOptions, exportArchive } from '../../../library/write/export.js';
import { Database, sqlString } from '../../../sinks/duckdb/engine.js';
import type { ExportResult } from '../../../sinks/parquet/exported.js';
import { dataFiles } from '../../../sinks/parquet/layout.js';
import { manifestFile } from '../../../sinks/parquet/manifest.js';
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

const FIRST_COLUMNS = {
  sessions: `session_id, source, native_id, title, project_dir, project, ide, agent, agent_session_id, model, started_at,
    updated_at, opening`,
  usage: `session_id, source, project, turn, subagent, occurred_at, model, input_tokens, output_tokens, cache_read_tokens,
    cache_write_tokens, cost_usd`,
};

/** Cuts an archive's files and manifest down to what the first release wrote. */
export async function asFirstRelease(folder: string, name: string): Promise<void> {
  const db = await Database.open(':memory:');
  for (const table of ['sessions', 'usage'] as const) {
    for (const file of dataFiles(folder, table, name).map((relative) => sqlString(join(folder, relative)))) {
      await db.script(`
        CREATE OR REPLACE TABLE cut AS SELECT ${FIRST_COLUMNS[table]} FROM read_parquet(${file}, hive_partitioning = false);
        COPY cut TO ${file}`);
    }
  }
  db.close();
  const path = join(folder, manifestFile(name));
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...manifest, selection: { ...manifest.selection, sources: undefined } }));
}
