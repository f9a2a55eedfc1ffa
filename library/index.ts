export type { SqlValue } from '../query/sql-value.js';
export type { SearchHit, SearchMatch, SearchOptions, SearchResult } from '../search/search-result.js';
export type { ExportResult } from '../sinks/parquet/exported.js';
export { type Archive, openArchive } from './archive/archive.js';
export { type RunOptions, type RunResult, run } from './write/run.js';
