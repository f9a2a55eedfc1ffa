export type { SearchHit, SearchMatch, SearchOptions, SearchResult } from '../query/search-result.js';
export type { SqlValue } from '../query/sql-value.js';
export type { ExportResult } from '../sinks/parquet/exported.js';
export { type Archive, openArchive } from './archive/archive.js';
export { type RunOptions, type RunResult, run } from './write/run.js';
