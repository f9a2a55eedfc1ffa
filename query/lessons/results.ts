import type { EntryKind } from '../../pipeline/kinds.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';

/** An entry that a lesson rests on. */
export interface LessonPlace extends SessionLabel, EntryMark {}

/** An error that came up in several sessions of one project. */
export interface Recurrence {
  readonly project: string | null;
  /** The line of the output that says most, as it was last printed. */
  readonly error: string;
  readonly sessions: number;
  readonly failures: number;
  /** The last failure in each of the latest five sessions. */
  readonly places: readonly LessonPlace[];
}

/** A way to call a program that keeps failing, and one that worked. */
export interface CommandLesson extends Recurrence {
  /** The program and its subcommands, such as `gh pr diff`. */
  readonly program: string;
  /** An argument that the failures have and the working form lacks. `N` stands for a number or a hash. */
  readonly with: string | null;
  /** A flag, variable or `cd` that the working form has and the failures lack. With neither, the program itself fails. */
  readonly without: string | null;
  /** An example of each form. A long quoted text is `"…"`. */
  readonly failed: string;
  readonly worked: string;
  readonly worked_at: LessonPlace;
}

/** An error that keeps coming back, and what was done before it went. */
export interface ErrorLesson extends Recurrence {
  /** The last command that printed it. */
  readonly command: string;
  readonly cure: LessonCure;
}

export interface LessonCure {
  /** `retry`: nothing was done but to run the command again. */
  readonly kind: 'command' | 'edit' | 'retry';
  /** The command that was run, or the file that was edited. */
  readonly text: string | null;
  /** In how many sessions the error went after it. */
  readonly sessions: number;
}

/** What the person typed when refusing a step. */
export interface Correction extends LessonPlace {
  readonly text: string;
  /** The step, and the start of its command, or else its file or tool. */
  readonly refused: { readonly kind: EntryKind; readonly text: string | null };
}

/** What `lessons --json` prints. */
export interface LessonsResult {
  readonly commands: readonly CommandLesson[];
  readonly errors: readonly ErrorLesson[];
  readonly corrections: readonly Correction[];
  /** How many of each the limit left out. */
  readonly omitted: { readonly commands: number; readonly errors: number; readonly corrections: number };
}
