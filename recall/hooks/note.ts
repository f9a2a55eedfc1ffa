export type NoteKind = 'digest' | 'prompt' | 'command' | 'file' | 'fix' | 'compaction';

/** Something to tell the agent, and the marks that keep it from being told again. */
export interface Note {
  readonly text: string;
  readonly marks?: readonly string[];
  /** Silence has none. */
  readonly kind?: NoteKind;
  /** The ids of the sessions that the text names. */
  readonly cites?: readonly string[];
}

/** What a session has been told, and what has been looked up for it. */
export interface Memory {
  has(mark: string): boolean;
  /** False if the mark was there already. */
  claim(mark: string): boolean;
}

export const SILENCE: Note = { text: '' };
