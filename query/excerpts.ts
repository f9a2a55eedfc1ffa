/** How many characters of a text the results hold. A text of that length may go on, and the viewer offers its rest. */
export const EXCERPTS = {
  /** The prompt that asked for a turn. */
  asked: 300,
  /** The reason and the answer of a turn, in `why`. */
  reason: 600,
  fixDiff: 4000,
  fixAnswer: 1000,
  /** What was typed when refusing a step. */
  correction: 2000,
} as const;
