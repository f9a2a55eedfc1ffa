import type { RestrictedArchive } from '../../library/archive/internal-archive.js';

/** Something to tell the agent, and the marks that keep it from being told again. */
export interface Note {
  readonly text: string;
  readonly marks?: readonly string[];
}

export const SILENCE: Note = { text: '' };

/** It gets the archive while that is still opening on another thread, and imports its own code meanwhile. */
export type Lookup = (archive: Promise<RestrictedArchive>) => Promise<Note>;
