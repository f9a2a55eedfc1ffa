import { UserError } from '../../pipeline/errors.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import type { SqlOptions, SqlResult } from '../../query/sql.js';
import { oldestPricesDate } from '../../sinks/parquet/manifest.js';
import { refuseFileWrites } from '../../sinks/parquet/read-only.js';
import { withExport } from '../../sinks/parquet/reader.js';
import { Views } from './views.js';

class ExportViews extends Views {
  override async streamSql(text: string, options?: SqlOptions): Promise<SqlResult> {
    await refuseFileWrites(this.db, text);
    return super.streamSql(text, options);
  }
}

/** Lends the views over the exports in a folder. They add the column `archive`. */
export async function withParquetViews<Result>(
  typed: string,
  work: (views: Views) => Promise<Result>,
): Promise<Result> {
  if (typed === '') throw new UserError('The path of the export is empty.');
  const folder = absolutePath(typed);
  return withExport(folder, (db) =>
    work(new ExportViews({ db, archive: null, pricesDate: async () => oldestPricesDate(folder) })),
  );
}
