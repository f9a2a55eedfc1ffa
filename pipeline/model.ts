import type { EntryKind } from './kinds.js';

export interface Usage {
  readonly model: string | null;
  readonly inputTokens: number | null;
  readonly outputTokens: number | null;
  readonly cacheReadTokens: number | null;
  readonly cacheWriteTokens: number | null;
  /** The part of those that went to a one-hour cache. */
  readonly cacheWrite1hTokens: number | null;
  /** How the call was served, where the log says, such as `fast`. */
  readonly speed: string | null;
  /** Who sold the call, as the log names it, such as `openrouter` or `ollama`. */
  readonly seller: string | null;
  /** How many calls the counts sum up. 0 if the log says only that they are a total; null if it does not say. */
  readonly calls: number | null;
  readonly costUsd: number | null;
  /** From list prices, for a call without a logged cost. Readers leave it out. */
  readonly estimatedCostUsd?: number | null;
}

/**
 * How well a diff fits its file. `exact`: it applies as it is. `crlf`: it does once its lines end in CRLF again.
 * `loose`: it shows the change, but its line numbers, context or line endings are not the file's.
 */
export type DiffFit = 'exact' | 'crlf' | 'loose';

/** What an entry says. A model call travels as an entry of kind `usage`, so one merge places and dedups both. */
export interface Content {
  readonly kind: EntryKind | 'usage';
  readonly text: string | null;
  readonly output: string | null;
  readonly summary: string | null;
  readonly status: string | null;
  readonly exitCode: number | null;
  readonly tool: string | null;
  /** As logged. It is made relative when the session is laid out, since the project may be learnt later. */
  readonly path: string | null;
  /** Hunks only: the path has a field of its own. */
  readonly diff: string | null;
  /** Null without a diff, and for one that an earlier release stored. */
  readonly diffFit: DiffFit | null;
  readonly linesAdded: number | null;
  readonly linesRemoved: number | null;
  readonly generated: boolean;
  /** A command that the person ran, such as one after `!`. */
  readonly byPerson: boolean;
  readonly truncated: boolean;
  readonly usage: Usage | null;
}

/** How a command ended. */
export type Outcome = 'passed' | 'failed' | 'unknown';

/** What decides between two versions of one entry, from the strongest field to the weakest. */
export interface Revision {
  readonly time: number | null;
  /** The update's position in its log, for logs whose times repeat or are missing. */
  readonly ordinal: number;
  readonly reader: number;
  /** Characters of content, counted before redaction so that new rules do not change who wins. */
  readonly size: number;
}

export interface Entry extends Content {
  /** The public `entry_id`. */
  readonly key: string;
  /** The key that this entry has in a store that knows it only by its text. */
  readonly alias: string | null;
  /** Epoch milliseconds of the step's first update, where the log has one. */
  readonly time: number | null;
  readonly subagent: string | null;
  /** The git branch at that step, where the log has it. */
  readonly branch: string | null;
  /** It comes from the agent's prompt history, and stands in for a log that is gone. */
  readonly standIn: boolean;
  /** Derived: a command's outcome, where its output tells another than its status and exit code do. */
  readonly verdict: Outcome | null;
  /** Derived: the line of a failed command's output that best names the cause. */
  readonly error: string | null;
  readonly revision: Revision;
  /** The units that hold this entry, sorted. None means that it was removed at the source. */
  readonly suppliers: readonly string[];
  /** Sixteen hex digits that name the work, and are the same in every session that holds a copy of it. */
  readonly origin: string | null;
  /** The store shows that the session took this over from another. */
  readonly inherited: boolean;
  /** The session of another source that the store imported this from. That one holds the work under other origins. */
  readonly doneBy: string | null;
  /** The archived session that did this work, if that is another. A copy is stored, but neither shown nor counted. */
  readonly copyOf: string | null;
}

/** A value and how far to trust it. Ranks compare element by element; the higher one wins a merge. */
export interface Claim<Value> {
  readonly value: Value;
  readonly rank: readonly number[];
}

export interface Facts {
  readonly title?: Claim<string>;
  readonly projectDir?: Claim<string>;
  /** Where else it worked, in any turn or sub-agent. The lists that keep a project private cover these too. */
  readonly otherFolders?: Claim<readonly string[]>;
  /** The main checkout that `projectDir` is a worktree of, where the store says so. */
  readonly checkout?: Claim<string>;
  /** Stands in for the project when only its name is known. */
  readonly projectName?: Claim<string>;
  readonly ide?: Claim<string>;
  readonly agent?: Claim<string>;
  readonly agentSessionId?: Claim<string>;
  /** The session, in another store, that holds the same work. */
  readonly twin?: Claim<string>;
  readonly model?: Claim<string>;
  readonly gitBranch?: Claim<string>;
  /** The id of the session that this one was forked from, where the store names it. */
  readonly forkedFrom?: Claim<string>;
  /** The session whose sub-agent this one is. It stands alone because the store has lost that one. */
  readonly partOf?: Claim<string>;
  /** A session that was forgotten or excluded, and whose work this one had copied. */
  readonly tookFrom?: Claim<string>;
  /** When the session itself was made, whatever older work it holds. Of two that share work, the earlier did it. */
  readonly createdAt?: Claim<number>;
  readonly startedAt?: Claim<number>;
  readonly modifiedAt?: Claim<number>;
}

export interface Session<Row extends Entry = Entry> {
  /** `<source>:<native id>` */
  readonly id: string;
  readonly facts: Facts;
  readonly entries: readonly Row[];
  /** Keys under which an earlier reading may have archived one of these entries a second time. Never stored. */
  readonly repeats?: readonly string[];
}

/** How the `summary` of an edit that renames a file starts. The old path follows. */
export const RENAMED_FROM = 'renamed from ';

/** The two sides of an edit. They live only until the diff stage. */
export interface FileChange {
  readonly before: string;
  readonly after: string;
  /** A side was not logged as text, so there is no diff to make. */
  readonly binary: boolean;
  /** A result lists the task's edits again; such a copy is kept only if it is the sole record. */
  readonly restated: boolean;
  /** The sides are a passage and its replacement, not the whole file. */
  readonly passage?: boolean;
}

/** An entry on its way through the stages. */
export interface Draft extends Entry {
  readonly change: FileChange | null;
}

/** The allow-listed fields that may leave a decoder. An edit has a `change`, or else a logged `diff` and its `diffFit`. */
export type Item = Pick<Content, 'kind'> &
  Partial<Content> & { readonly change?: FileChange | null; readonly job?: Job };

/** Ties a background command to the calls that report on it, which have `news`. The fold puts them together. */
export interface Job {
  readonly id: string;
  readonly news?: Pick<Content, 'status' | 'exitCode' | 'output' | 'truncated'>;
}

/** What one log record says about one step. */
export interface Update {
  /** Names the step within its session, for ever: entry keys are made from it. */
  readonly step: string;
  /** One entry each. An update without items holds the step's place and changes nothing. */
  readonly items: readonly Item[];
  readonly ordinal: number;
  readonly time?: number | null;
  /** When the content was last changed, if that is not `time`. */
  readonly revisedAt?: number | null;
  readonly subagent?: string | null;
  readonly branch?: string | null | undefined;
  readonly standIn?: boolean | undefined;
  readonly alias?: string | undefined;
  /** Names the work across the source's sessions, where a fork or a resume can copy it. Steps that only look alike must not share it. */
  readonly origin?: string | undefined;
  /** The store shows that this step is a copy. It still stands in if the session that did it is not archived. */
  readonly inherited?: boolean | undefined;
  /** For an inherited step with an `origin`: the session of another source that it was imported from. */
  readonly doneBy?: string | undefined;
  /** Takes over the place and time that an earlier update held under this name. */
  readonly slot?: string;
  /**
   * `append` adds text to the step; `status` changes only its status; `replay` repeats a finished task; `replace` sets
   * its items whatever it held, even to none.
   */
  readonly mode?: 'append' | 'status' | 'replay' | 'replace' | undefined;
}

/** Where input was damaged. It never holds the input. */
export interface Problem {
  readonly path: string;
  /** The first line with this problem. */
  readonly line: number | null;
  readonly code: string;
  readonly detail: string;
  readonly occurrences: number;
}

export function sizeOf(item: Item): number {
  const { text, output, summary, path, diff, change } = item;
  const sides = change ? change.before.length + change.after.length : 0;
  return (
    sides +
    (text?.length ?? 0) +
    (output?.length ?? 0) +
    (summary?.length ?? 0) +
    (path?.length ?? 0) +
    (diff?.length ?? 0)
  );
}

export function splitSessionId(id: string): { source: string; nativeId: string } {
  const colon = id.indexOf(':');
  return { source: id.slice(0, colon), nativeId: id.slice(colon + 1) };
}
