import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../pipeline/errors.js';
import { scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import { Database, sqlString } from '../duckdb/engine.js';
import { dataFiles, TABLES } from './layout.js';
import { exportViewsSql } from './views.js';

/** Lends the public views over the exports in a folder. SQL can reach no file but theirs. */
export async function withExport<Result>(path: string, work: (db: Database) => Promise<Result>): Promise<Result> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw noExport(path, 'it is not a folder');
  const folder = realpathSync(path);
  const files = new Map(TABLES.map((table) => [table, dataFiles(folder, table).map((file) => join(folder, file))]));
  for (const [table, found] of files) if (found.length === 0) throw noExport(path, `it has no files of ${table}`);

  // The views go into a file, because DuckDB cannot make a database in memory read-only.
  const scratch = scratchFolder();
  const catalog = join(scratch.folder, 'export.duckdb');
  try {
    await createViews(
      catalog,
      exportViewsSql((table) => files.get(table)?.map(literalPattern) ?? [], 'TABLE'),
      path,
    );
    const db = await Database.open(catalog, { access_mode: 'READ_ONLY' });
    try {
      const allowed = new Set([...files.values()].flat().flatMap((file) => [file, literalPattern(file)]));
      // Locked, because a setting such as `log_query_path` could name one of those files.
      await db.script(`
        SET allowed_paths = [${[...allowed].map(sqlString).join()}];
        SET enable_external_access = false;
        SET allowed_configs = ['TimeZone', 'threads', 'memory_limit'];
        SET lock_configuration = true`);
      return await work(db);
    } finally {
      db.close();
    }
  } finally {
    scratch.remove();
  }
}

async function createViews(catalog: string, sql: string, path: string): Promise<void> {
  const db = await Database.open(catalog);
  try {
    await db.script(`BEGIN; ${sql} COMMIT`);
  } catch (error) {
    throw new UserError(
      `Cannot read the export in ${path}: ${messageOf(error).split('\n')[0]}\n` +
        'If the folder is still syncing, try again. Else run `deja-etl export` where that file came from.',
    );
  } finally {
    db.close();
  }
}

/** DuckDB reads every file name as a pattern. */
function literalPattern(file: string): string {
  return file.replace(/[*?[]/g, '[$&]');
}

function noExport(path: string, cause: string): UserError {
  return new UserError(`There is no export in ${path}: ${cause}. \`deja-etl export DIR\` writes one.`);
}
