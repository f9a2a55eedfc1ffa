import type { EntryMark, TranscriptSession } from '../sessions/results.js';

/** A prompt, and the work that it led to. */
export interface OutlinePrompt extends EntryMark {
  /** Its first 200 characters. */
  readonly text: string | null;
  readonly commands: number;
  /** Steps of any kind that failed. */
  readonly failures: number;
  readonly edits: number;
}

/** What `show --outline --json` prints. */
export interface SessionOutline {
  readonly session: TranscriptSession;
  readonly prompts: readonly OutlinePrompt[];
}

export interface CodeBlock {
  /** Of the answer that holds it. */
  readonly entry_id: string;
  readonly seq: number;
  readonly language: string | null;
  readonly code: string;
}

/** What `show --format code --json` prints. */
export interface SessionCode {
  readonly session: TranscriptSession;
  readonly blocks: readonly CodeBlock[];
}

/** What `show --format brief --json` prints. */
export interface SessionBrief {
  readonly session: TranscriptSession;
  /** At most 6,000 characters. */
  readonly markdown: string;
}

/** An edit that a patch lacks, because it would not be exact. */
export interface LeftOutEdit {
  readonly entry_id: string;
  readonly seq: number;
  readonly path: string;
  /** A phrase, such as `a secret in it was redacted`. */
  readonly reason: string;
}

/** What `show --format patch --json` prints. */
export interface SessionPatch {
  readonly session: TranscriptSession;
  /** For `git apply`, with paths from the session's folder. Empty if the edits add up to no change. */
  readonly patch: string;
  /** How many edits it holds. */
  readonly edits: number;
  readonly left_out: readonly LeftOutEdit[];
  /** Files with an edit that was archived without its line endings. The patch takes them to be LF. */
  readonly line_endings_unknown: readonly string[];
}
