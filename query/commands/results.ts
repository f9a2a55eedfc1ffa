import type { EntryKind } from '../../pipeline/kinds.js';
import type { EntryMark, SessionLabel, TranscriptEntry } from '../sessions/results.js';

/** A command that worked. The session, entry, time and directory are those of the last time that it did. */
export interface WorkingCommand extends SessionLabel, EntryMark {
  /** Without a leading `cd` and a trailing `2>&1 | tail`. */
  readonly command: string;
  /** Where a leading `cd` went, relative to the project when inside it. Null for the project's own folder. */
  readonly directory: string | null;
  /** Runs whose outcome was `passed`. */
  readonly worked: number;
  /** Those of them with an exit code of 0 that was the command's own, and not that of a pipe. */
  readonly confirmed: number;
  readonly failed: number;
}

/** What `how --json` prints. */
export interface HowResult {
  readonly query: string;
  readonly commands: readonly WorkingCommand[];
}

/**
 * - `passed`: the command ran again, without the error or any other sign of failure.
 * - `changed`: it ran again, and failed in another way.
 * - `untested`: something was done or answered, and no later run tells whether it helped.
 */
export type FixOutcome = 'passed' | 'changed' | 'untested';

/** What followed an error in one session. The entry and the time are those of the error. */
export interface Fix extends SessionLabel, EntryMark {
  /** Where the error was: mostly a `command`, or a `prompt` that it was pasted into. */
  readonly kind: EntryKind;
  /** The stored line that matched. */
  readonly error: string;
  /** That line is only similar to the error. */
  readonly partial: boolean;
  /** The command that failed. */
  readonly command: string | null;
  readonly status: string | null;
  readonly exit_code: number | null;
  /** The outcome of that command. */
  readonly command_outcome: TranscriptEntry['outcome'];
  readonly outcome: FixOutcome;
  /**
   * The steps that most likely cured it: the changed command that worked, which is also `rerun`, or the edits to what
   * the error names, or the few things that were done. Empty when nothing tells which.
   */
  readonly cure: readonly FixStep[];
  /** The edits, and the commands that changed something, in order. Of very many, the last. */
  readonly steps: readonly FixStep[];
  readonly steps_omitted: number;
  /** The run that no longer showed the error. Null when the outcome is `untested`. */
  readonly rerun: FixStep | null;
  /** The start of what the assistant said afterwards. */
  readonly answer: string | null;
}

type StepField =
  'seq' | 'diff_is_placed' | 'status' | 'exit_code' | 'outcome' | 'path' | 'lines_added' | 'lines_removed' | 'subagent';

export interface FixStep extends Pick<TranscriptEntry, StepField> {
  /** `edit` or `command`. */
  readonly kind: EntryKind;
  readonly command: string | null;
  /** `create`, `modify`, `rename` or `delete`. */
  readonly change: string | null;
  /** Its first lines, if it is long. */
  readonly diff: string | null;
}

/** What `fix --json` prints. */
export interface FixResult {
  readonly fixes: readonly Fix[];
}
