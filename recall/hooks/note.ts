import type { Filter } from '../../query/filter.js';
import type { Database } from '../../sinks/duckdb/engine.js';

/** Something to tell the agent, and the marks that keep it from being told again. */
export interface Note {
  /** Empty when a look-up found nothing, which is remembered too. */
  readonly text: string;
  readonly marks: readonly string[];
}

/** The archive, narrowed to the live session's project and without that session. */
export interface Past {
  readonly db: Database;
  readonly filter: Filter;
}

/** Making one costs next to nothing. Only running it needs the archive. */
export type Lookup = (past: Past) => Promise<Note>;
