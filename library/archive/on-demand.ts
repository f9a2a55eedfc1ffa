// For a process that asks one thing and ends. Nothing here loads a query before it is needed.
import type { Archive, Whence } from './archive.js';
import { openExisting } from './existing.js';
import type { ReaderOptions } from './reader.js';
import type { Views } from './views.js';

/** Like `Archive.open`. DuckDB starts on a thread of its own, which takes as long as loading the queries does. */
export async function openSoon(whence: Whence, options?: ReaderOptions): Promise<Archive> {
  const [file, { Archive }] = await Promise.all([openExisting(whence.db, options), import('./archive.js')]);
  return Archive.over(file, whence, options);
}

/** Lends the views over the exports in a folder. */
export async function withExportsIn<Result>(folder: string, work: (views: Views) => Promise<Result>): Promise<Result> {
  return (await import('./export-views.js')).withParquetViews(folder, work);
}
