/** Narrows what a command looks at. Times are those of the entries. */
export interface FilterOptions {
  /** A project's name, or a folder with its subfolders. Any of several will do. */
  readonly project?: string | readonly string[] | undefined;
  /** The store that a session came from, as in `sessions.source`. Any of several will do. */
  readonly source?: string | readonly string[] | undefined;
  /** The git branch that a step was on, or else its session. Any of several will do. */
  readonly branch?: string | readonly string[] | undefined;
  /** Kinds of entry, such as `prompt` or `command`. */
  readonly kind?: string | readonly string[] | undefined;
  /** A day (`2026-09-15`, `friday`), a month (`2026-09`), a time (`2026-09-15T14:02`) or an age (`30min`, `7d`). Local, and inclusive. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
  /** @internal The zone whose days `stats` groups by, such as `Asia/Tokyo`. A browser can be in another than its server. */
  readonly zone?: string | undefined;
}
