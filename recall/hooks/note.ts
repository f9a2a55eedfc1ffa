import type { Filter } from '../../query/filter.js';
import type { Database } from '../../sinks/duckdb/engine.js';

/** Something to tell the agent, and the marks that keep it from being told again. */
export interface Note {
  readonly text: string;
  readonly marks?: readonly string[];
}

export const SILENCE: Note = { text: '' };

/** The archive, narrowed to the live session's project and without that session. */
export interface Past {
  readonly db: Database;
  readonly filter: Filter;
}

/** It is started while the archive is still opening on another thread, and imports its code meanwhile. */
export type Lookup = (past: Promise<Past>) => Promise<Note>;
