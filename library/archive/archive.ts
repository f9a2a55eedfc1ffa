import { parseFilter } from '../../query/filter.js';
import { search } from '../../query/search.js';
import type { SearchOptions, SearchResult } from '../../query/search-result.js';
import { rowObject, streamSql } from '../../query/sql.js';
import type { SqlValue } from '../../query/sql-value.js';
import { loadSettings } from '../settings/settings.js';
import { openReader } from './reader.js';

/** An open archive. It stays as it was opened; open it again to see a later run. */
export interface Archive {
  /** Returns what `search --json` prints. */
  search(query: string, options?: SearchOptions): Promise<SearchResult>;
  /** Runs read-only SQL over the public views, and returns an object for each row. */
  sql(text: string): Promise<Record<string, SqlValue>[]>;
  close(): Promise<void>;
}

/** Opens an archive for reading, which never blocks a run. Without a path, it opens the one that `run` writes. */
export async function openArchive(path?: string): Promise<Archive> {
  const reader = await openReader(path ?? (await loadSettings()).db);
  return {
    search: async (query, options = {}) => search(reader.db, query, parseFilter(options), options.limit),
    async sql(text) {
      const { columns, batches } = await streamSql(reader.db, text);
      const rows: Record<string, SqlValue>[] = [];
      for await (const batch of batches) for (const row of batch) rows.push(rowObject(columns, row));
      return rows;
    },
    close: async () => reader.close(),
  };
}
