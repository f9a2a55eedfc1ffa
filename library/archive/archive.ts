import type { FixResult, HowResult } from '../../query/commands/results.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { SearchOptions, SearchResult } from '../../query/search-result.js';
import type { BlameResult, ListOrder, ListResult, Transcript } from '../../query/sessions/results.js';
import type { SqlParameters, SqlValue } from '../../query/sql-value.js';
import type { Grouping, StatsResult } from '../../query/stats/results.js';
import type { SessionBrief, SessionCode, SessionOutline, SessionPatch } from '../../query/transcript/results.js';
import { loadSettings } from '../settings/settings.js';
import { openInternalArchive } from './internal-archive.js';

export interface LimitOptions extends FilterOptions {
  /** At most this many results. Each call has the default of its command. */
  readonly limit?: number | undefined;
}

export interface ListOptions extends LimitOptions {
  /** The latest or largest comes first. `cost` includes estimates, and `size` counts entries. */
  readonly sort?: ListOrder | undefined;
}

export interface ShowOptions extends LimitOptions {
  /** The first entry wanted: its `seq` or its `entry_id`. */
  readonly from?: number | string | undefined;
}

export interface PatchOptions extends ShowOptions {
  /** Only the edits of this file, or of the files in this folder. Any end of a path will do. */
  readonly path?: string | undefined;
}

export interface StatsOptions extends FilterOptions {
  /** Adds a row of totals for each project, model, week and so on. With several, for each combination. */
  readonly by?: Grouping | readonly Grouping[] | undefined;
}

/**
 * An open archive. It stays as it was opened; open it again to see a later run.
 *
 * Each call returns what the command of its name prints with `--json`. Its options are that command's flags, and a
 * wrong one throws the message that the command would print.
 */
export interface Archive {
  /** Sessions that hold the words, best first. 10 by default. */
  search(query: string, options?: SearchOptions): Promise<SearchResult>;
  /** Sessions, latest first unless sorted otherwise. 20 by default. */
  list(options?: ListOptions): Promise<ListResult>;
  /** A session and its entries. `id` is a session id, a unique start or end of one, or an `entry_id` to start at. */
  show(id: string, options?: ShowOptions): Promise<Transcript>;
  /** A session's prompts, each with counts of the work that followed: `show --outline`. */
  outline(id: string, options?: ShowOptions): Promise<SessionOutline>;
  /** Where a session's work stands, for someone else to go on from: `show --format brief`. */
  brief(id: string, options?: ShowOptions): Promise<SessionBrief>;
  /** The code blocks of a session's answers: `show --format code`. */
  code(id: string, options?: ShowOptions): Promise<SessionCode>;
  /** A session's edits as one patch for `git apply`, and those that had to be left out: `show --format patch`. */
  patch(id: string, options?: PatchOptions): Promise<SessionPatch>;
  /** Commands that hold the words and have worked, most used first. 10 by default. */
  how(words: string, options?: Omit<LimitOptions, 'kind'>): Promise<HowResult>;
  /** What followed an error before. Give one line of it, or a whole log. 3 by default. */
  fix(error: string, options?: LimitOptions): Promise<FixResult>;
  /** Sessions that read or changed a file, or the files of a folder, latest first. 10 by default. */
  blame(path: string, options?: LimitOptions): Promise<BlameResult>;
  /** Totals of work, tokens and cost. */
  stats(options?: StatsOptions): Promise<StatsResult>;
  /** Runs read-only SQL over the public views, and returns an object for each row. */
  sql(text: string, parameters?: SqlParameters): Promise<Record<string, SqlValue>[]>;
  close(): Promise<void>;
}

/** Opens an archive for reading, which never blocks a run. Without a path, it opens the one that `run` writes. */
export async function openArchive(path?: string): Promise<Archive> {
  const archive = await openInternalArchive(path === undefined ? await loadSettings() : { db: path });
  const { search, list, show, outline, brief, code, patch, how, fix, blame, stats, sql, close } = archive;
  return { search, list, show, outline, brief, code, patch, how, fix, blame, stats, sql, close };
}
