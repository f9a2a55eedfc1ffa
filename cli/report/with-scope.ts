import type { Command } from 'commander';
import { parseFilter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { type Scope, scopeOf } from '../../query/stats/stats-scope.js';
import { warnOfUnknownProjects, withArchive, withViews } from '../context.js';

/** Lends what the command's filters let through, of the archive or of the exports. */
export function withScope<Result>(
  command: Command,
  work: (scope: Scope, demo: boolean) => Promise<Result>,
): Promise<Result> {
  const flags = command.opts<FilterOptions & { parquet?: string }>();
  const filter = parseFilter(flags);
  if (flags.parquet !== undefined) {
    return withViews(command, async (db) => work(await scopeOf({ db, archive: null }, filter), false));
  }
  return withArchive(command, async ({ db, meta }, { name }) => {
    await warnOfUnknownProjects(command, db);
    return work(await scopeOf({ db, archive: name ?? meta.archive_name }, filter), meta.demo === 'true');
  });
}
