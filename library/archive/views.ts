import { UserError } from '../../pipeline/errors.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { parseFilter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { SqlColumn, SqlOptions, SqlResult } from '../../query/sql.js';
import type { SqlValue } from '../../query/sql-value.js';
import type { Report } from '../../query/stats/report.js';
import type { StatsResult } from '../../query/stats/results.js';
import type { Scope, StatsSource } from '../../query/stats/stats-scope.js';
import { ENTRY_VIEWS, STORED_VIEWS } from '../../sinks/duckdb/schema/views.js';
import type { StatsOptions } from './archive.js';
import { groupingsOf } from './options.js';

/** The views that SQL can read, with their comments and columns. */
export const PUBLIC_VIEWS = [...STORED_VIEWS, ...ENTRY_VIEWS];

/** The calls that need only the public views, and so work on a Parquet folder as well as on an archive. */
export interface Views {
  readonly isDemo: boolean;
  stats(options?: StatsOptions): Promise<StatsResult>;
  /** The sources of the sessions that a filter lets through. */
  sources(options?: FilterOptions): Promise<string[]>;
  /** For each session, a short end of its id that names it alone. Empty for a Parquet folder. */
  shortIds(sessions: readonly { readonly session_id: string }[]): Promise<ReadonlyMap<string, string>>;
  /** The figures of the HTML report. */
  report(options?: FilterOptions): Promise<Report>;
  /** Read-only SQL, a batch of rows at a time. */
  streamSql(text: string, options?: SqlOptions): Promise<SqlResult>;
}

export function viewsOf(source: StatsSource, isDemo = false): Views {
  const scope = async (options: FilterOptions): Promise<Scope> =>
    (await import('../../query/stats/stats-scope.js')).scopeOf(source, parseFilter(options));
  return {
    isDemo,
    async stats(options = {}) {
      const { readStats } = await import('../../query/stats/stats.js');
      return readStats(await scope(options), groupingsOf(options));
    },
    async sources(options = {}) {
      const { sourcesIn } = await import('../../query/stats/stats.js');
      return sourcesIn(await scope(options));
    },
    shortIds: async () => new Map(),
    async report(options = {}) {
      const { readReport } = await import('../../query/stats/report.js');
      return readReport(await scope(options));
    },
    async streamSql(text, options) {
      const { streamSql } = await import('../../query/sql.js');
      return streamSql(source.db, text, options);
    },
  };
}

/** Lends the views over the exports in a folder. They add the column `archive`. */
export async function withParquetViews<Result>(
  folder: string,
  work: (views: Views) => Promise<Result>,
): Promise<Result> {
  if (folder === '') throw new UserError('The path of the export is empty.');
  const { withExport } = await import('../../sinks/parquet/reader.js');
  return withExport(absolutePath(folder), (db) => {
    const pricesDate = async (): Promise<string | null> =>
      (await import('../../sinks/parquet/manifest.js')).oldestPricesDate(absolutePath(folder));
    const views = viewsOf({ db, archive: null, pricesDate });
    return work({
      ...views,
      async streamSql(text, options) {
        const { refuseFileWrites } = await import('../../sinks/parquet/read-only.js');
        await refuseFileWrites(db, text);
        return views.streamSql(text, options);
      },
    });
  });
}

export function rowObject(columns: readonly SqlColumn[], row: readonly SqlValue[]): Record<string, SqlValue> {
  return Object.fromEntries(columns.map(({ name }, n) => [name, row[n] ?? null]));
}
