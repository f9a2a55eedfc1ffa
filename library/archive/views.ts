import { type Filter, parseFilter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { type SqlOptions, type SqlResult, streamSql } from '../../query/sql.js';
import { rowObject, type SqlParameters, type SqlValue } from '../../query/sql-value.js';
import { type Report, readReport } from '../../query/stats/report.js';
import type { StatsResult } from '../../query/stats/results.js';
import { readStats, type SourcedStats } from '../../query/stats/stats.js';
import { type Scope, type StatsSource, scopeOf } from '../../query/stats/stats-scope.js';
import { readOverview } from '../../query/viewer/overview.js';
import type { Overview, OverviewChoice } from '../../query/viewer/overview-results.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { groupingsOf, type StatsOptions } from './options.js';

/** @internal */
export { PUBLIC_VIEWS } from '../../sinks/duckdb/schema/views.js';

/** @internal What an agent may see. */
export interface Restriction extends Pick<Filter, 'withoutProjects' | 'withoutSessions' | 'withoutTitles'> {
  /** The project of every call that names none. */
  readonly project?: string;
}

/** The calls that need only the public views, and so work on a folder of exports as well as on an archive. */
export class Views {
  /** @internal */
  protected readonly db: Database;
  readonly #source: StatsSource;
  readonly #restriction: Restriction;

  /** @internal */
  constructor(source: StatsSource, restriction: Restriction = {}) {
    this.db = source.db;
    this.#source = source;
    this.#restriction = restriction;
  }

  /** Totals of work, tokens and cost. */
  async stats(options: StatsOptions = {}): Promise<StatsResult> {
    return (await this.sourcedStats(options)).stats;
  }

  /** Runs read-only SQL over the public views, and returns an object for each row. */
  async sql(text: string, parameters?: SqlParameters): Promise<Record<string, SqlValue>[]> {
    const { columns, batches } = await this.streamSql(text, { parameters });
    const rows: Record<string, SqlValue>[] = [];
    for await (const batch of batches) for (const row of batch) rows.push(rowObject(columns, row));
    return rows;
  }

  /** @internal Like `sql`, a batch of rows at a time. */
  streamSql(text: string, options?: SqlOptions): Promise<SqlResult> {
    return streamSql(this.db, text, options);
  }

  /** @internal Like `stats`, with the sources of the sessions that the filter lets through. */
  async sourcedStats(options: StatsOptions): Promise<SourcedStats> {
    return readStats(await this.#scope(options), groupingsOf(options), options.waste);
  }

  /** @internal The figures of the HTML report. */
  async report(options?: FilterOptions): Promise<Report> {
    return readReport(await this.#scope(options));
  }

  /** @internal The figures of the viewer's overview. */
  async overview(options: FilterOptions, choice: OverviewChoice): Promise<Overview> {
    return readOverview(this.#source, this.filter(options), choice);
  }

  /** @internal */
  get isDemo(): boolean {
    return false;
  }

  /** @internal For each session, a short end of its id that names it alone. No command takes one for an export. */
  async shortIds(_sessions: readonly { readonly session_id: string }[]): Promise<ReadonlyMap<string, string>> {
    return new Map();
  }

  /** @internal */
  protected filter(options: FilterOptions = {}): Filter {
    const { project, ...hidden } = this.#restriction;
    return { ...parseFilter({ ...options, project: options.project ?? project }), ...hidden };
  }

  #scope(options?: FilterOptions): Promise<Scope> {
    return scopeOf(this.#source, this.filter(options));
  }
}
