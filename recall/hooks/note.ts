/** Something to tell the agent, and the marks that keep it from being told again. */
export interface Note {
  readonly text: string;
  readonly marks?: readonly string[];
}

export const SILENCE: Note = { text: '' };
