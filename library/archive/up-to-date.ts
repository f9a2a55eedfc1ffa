import { INDEX_VERSION } from '../../search/index/version.js';
import type { Meta } from '../../sinks/duckdb/schema/meta.js';
import { MIGRATIONS } from '../../sinks/duckdb/schema/migrations.js';
import { VIEWS_VERSION } from '../../sinks/duckdb/schema/views.js';

/** Whether the tables, the views and the search index are all those of this release. */
export function isUpToDate(meta: Meta): boolean {
  return hasCurrentTables(meta) && meta.index_version === INDEX_VERSION;
}

/** Likewise, whatever the search index is. */
export function hasCurrentTables(meta: Meta): boolean {
  return Number(meta.format_version) === MIGRATIONS.length && meta.views_version === VIEWS_VERSION;
}
