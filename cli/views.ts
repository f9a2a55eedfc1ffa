import { type Command, Option } from 'commander';
import { withExportsIn } from '../library/archive/on-demand.js';
import type { Views } from '../library/archive/views.js';
import { warnOfUnknownProjects, withArchive } from './context.js';

export function parquetOption(): Option {
  return new Option('--parquet <folder>', 'read the exports in this folder, and not the archive');
}

/** Lends the public views: the archive's, or under `--parquet` those of a folder. */
export function withViews<Result>(command: Command, work: (views: Views) => Promise<Result>): Promise<Result> {
  const { parquet } = command.opts<{ parquet?: string }>();
  if (parquet !== undefined) return withExportsIn(parquet, work);
  return withArchive(command, async (archive) => {
    await warnOfUnknownProjects(command, archive);
    return work(archive);
  });
}
